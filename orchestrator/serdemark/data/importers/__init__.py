"""Import a user's files as datasets."""
