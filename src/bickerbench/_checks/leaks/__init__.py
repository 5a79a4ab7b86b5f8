"""Finding a secret in a text, however it is disguised. `search.py` is the way in."""
