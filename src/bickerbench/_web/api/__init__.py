"""The JSON API. Every change that a page makes goes through it."""
