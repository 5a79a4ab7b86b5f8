"""Scheduled runs, and alerts when a target gets worse."""
