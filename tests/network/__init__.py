"""The sealed test network: namespaces, real daemons, and no way out."""
