"""Every command, declared once. Help, completions and the man page derive from these."""
