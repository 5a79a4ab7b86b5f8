"""Drafting cases for a team's own application."""
