"""The compiled units for processors with the AVX-512 of Ice Lake, Zen 4 and later."""
