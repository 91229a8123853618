"""Benchmarks. Each prints figures, and fails only if an answer is wrong."""
