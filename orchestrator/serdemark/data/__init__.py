"""Schemas and values, and the importers that make them from a user's files."""
