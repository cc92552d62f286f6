"""Counts and a formula to every stage's values. The only arithmetic, for one cell or a million."""
