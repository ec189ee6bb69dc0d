"""From the files that a user has to a dataset."""
