"""The command line: a module a command, each with `add_arguments` and `execute`.

Commands import the API inside `execute`, so that `--help` stays instant.
"""
