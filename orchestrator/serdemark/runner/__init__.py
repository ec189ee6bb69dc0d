"""Schedules the measurements, starts workers, verifies their round trips and samples them."""
