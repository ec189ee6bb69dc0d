"""Find out by experiment what libraries can read and carry. Nothing here is timed."""
