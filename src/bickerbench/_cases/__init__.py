"""Cases: the bundled library, users' files, and choosing among them."""
