"""From tallies to scores. Pure functions, with no I/O."""
