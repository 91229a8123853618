"""What the evidence means: pure functions and data tables."""
