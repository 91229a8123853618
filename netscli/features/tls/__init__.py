"""A server's certificates and TLS versions, and what is wrong with them."""
