"""Executes a run on the workers of a Dask scheduler. docs/cluster.md is its manual."""
