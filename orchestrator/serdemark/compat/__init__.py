"""Finds out by experiment what libraries can read and carry, and whether workers conform."""
