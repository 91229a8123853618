"""Diagnosis. Evidence is gathered apart from the verdict rules, which are pure functions."""
