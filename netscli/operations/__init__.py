"""What a user asks for, composed from the core."""
