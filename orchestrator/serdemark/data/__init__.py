"""Schemas, values, and the importers that build them from a user's files."""
