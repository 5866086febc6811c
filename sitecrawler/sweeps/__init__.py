"""Scheduled sweeps: the store, what changed, and the processes and workers that run them."""
