"""What went wrong in a capture. Only `summary` reads the file; the rules see packets and no I/O."""
