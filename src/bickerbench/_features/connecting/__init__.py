"""From a request that a browser copied to a run file that works."""
