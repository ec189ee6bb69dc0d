"""Measure the method itself. docs/method.md says what each part shows."""
