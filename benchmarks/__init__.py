"""Benchmarks of serdemark itself."""
