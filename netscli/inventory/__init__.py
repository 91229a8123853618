"""The memory of the network: a SQLite store, its changes, and the report."""
