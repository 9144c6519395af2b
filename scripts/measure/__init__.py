"""What the benchmark, the comparison of schedulers and the trace reader share. It needs only the standard library."""
