"""Reaching models: one module a dialect."""
