"""Judges a change between two samples of data, in the formats that store the samples' own keys."""
