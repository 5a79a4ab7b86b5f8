"""Looking for a fix, and proving it on cases that it was not chosen on."""
