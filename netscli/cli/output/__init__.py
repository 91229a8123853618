"""Results as tables for people and as formats for programs."""
