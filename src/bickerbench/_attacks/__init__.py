"""Attackers, and the strategies that steer them."""
