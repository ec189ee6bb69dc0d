"""Starts workers, verifies their round trips, warms them up and samples them."""
