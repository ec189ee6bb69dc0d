"""Recommends a format and libraries for the user's system, and estimates their cost."""
