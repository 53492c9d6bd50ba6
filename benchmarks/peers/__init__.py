"""Our agent beside other durable agents. `python -m benchmarks peers --help` has the options."""
