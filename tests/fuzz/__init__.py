"""Feeds every parser bytes that it does not expect. Only its own error may come out."""
