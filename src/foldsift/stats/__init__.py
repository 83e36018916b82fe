"""Intervals, tests and stability."""
