"""Launching workers, checking their round trips and timing them."""
