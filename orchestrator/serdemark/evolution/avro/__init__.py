"""Judges a change between two `.avsc` files, with fastavro as the reference."""
