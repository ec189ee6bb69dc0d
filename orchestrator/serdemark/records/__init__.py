"""The records of a saved run. docs/runs.md describes the folder that contains them.

Saved keys never change their spelling, so a few fields are saved under another name.
"""
