"""NetBox: reading any object, and writing behind a dry run."""
