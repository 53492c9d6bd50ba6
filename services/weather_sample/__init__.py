"""Made-up weather behind the real services' URLs and shapes, for the demo, tests and benchmarks."""
