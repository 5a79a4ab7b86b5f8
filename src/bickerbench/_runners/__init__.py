"""Runners play a run's episodes: in this process, or on a cluster of workers."""
