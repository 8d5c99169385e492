"""What the benchmarks share. It needs only Python's standard library."""
