"""Real servers as plain processes on loopback, for the benchmarks and the tests."""
