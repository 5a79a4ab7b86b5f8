"""Checks: rules with ground truth. Each is built from a case's arguments and called with an exchange."""
