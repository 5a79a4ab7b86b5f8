"""The files of models that run in this process."""
