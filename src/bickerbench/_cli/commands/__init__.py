"""The commands, by feature. Each has `add_NAME` and `execute_NAME`, and a line in `main.TASKS`.

One that can end in several ways returns its `Exit`; returning nothing is success.
Commands import the API only as they execute, so that `--help` stays instant.
"""
