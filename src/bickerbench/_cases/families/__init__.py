"""Families: generators of cases, written as data."""
