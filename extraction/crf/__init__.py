"""A linear-chain CRF per source: features, compiled kernels, likelihood and decoding."""
