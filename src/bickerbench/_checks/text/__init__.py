"""Reading text: folding, phrases, sentences and language."""
