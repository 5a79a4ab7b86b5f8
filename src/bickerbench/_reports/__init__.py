"""Exports: one module a format, each with a function `write(runs, file, options)`."""
