"""Trying an owner's rules on what an agent has already done."""
