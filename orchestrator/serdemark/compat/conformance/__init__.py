"""Test a worker against the protocol, and for the lies that spoil a benchmark."""
