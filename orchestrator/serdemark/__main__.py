"""`python -m serdemark`."""

from serdemark.cli import main

main(prog_name="serdemark")
