"""Presents results in the terminal, as charts, as a page and as exports."""
