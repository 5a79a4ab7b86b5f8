"""Exports: one module a format, each with a function `write(runs, file, options)`.

`runs` yields `StoredRun`s, once. `file` is open for bytes. The function may return warnings, as `Notice`s.
"""
