"""Tests of what libraries can read and represent, and of whether workers conform."""
