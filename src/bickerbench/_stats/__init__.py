"""Scores, intervals and tests. Pure functions, with no I/O."""
