"""Reads one TCP or UDP conversation of a saved capture as what each end said."""
