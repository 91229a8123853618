"""NetBox or Nautobot as the source of truth: syncing to it, searching it and purging it."""
