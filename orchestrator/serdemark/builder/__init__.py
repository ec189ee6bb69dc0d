"""Finds workers, generates their sources and builds them."""
