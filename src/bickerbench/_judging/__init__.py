"""Ruling on a reply: checks first, then a judge model if one is named."""
