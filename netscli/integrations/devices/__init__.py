"""Logging in to network devices over SSH, to name their platforms and read their facts."""
