"""The way to a host: its hops, its MTU, and the routes that choose it."""
