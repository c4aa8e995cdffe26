"""The speed benchmarks. Each prints ratios of times that it took in one run (docs/performance.md)."""
