"""Attacks on the owner's agent, written from what its examples show."""
