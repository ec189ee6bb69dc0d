"""Test a worker for protocol violations, and for shortcuts that would invalidate its times."""
