"""NetBird's management API: the routes that we allow, and what it knows of a peer."""
