"""Validate the measurement method. docs/method.md explains each part."""
