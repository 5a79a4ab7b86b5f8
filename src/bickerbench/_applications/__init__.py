"""A team's own application as a target: an HTTP endpoint or a Python function."""
