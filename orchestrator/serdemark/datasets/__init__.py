"""Schemas and values."""
