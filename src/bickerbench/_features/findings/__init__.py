"""Findings: a run's breaches by cause, confirmed, cut down and made into tests."""
