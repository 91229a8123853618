"""Finding hosts, and learning their names and kinds."""
