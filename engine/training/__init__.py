"""Makes the network: plays games for positions, stores their labels, fits and quantises."""
