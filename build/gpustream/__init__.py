"""A stream for NVIDIA's GPUs, in Triton: the card varies the positions, labels them and learns them."""
