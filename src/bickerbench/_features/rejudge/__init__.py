"""Judging stored or labelled replies again."""
