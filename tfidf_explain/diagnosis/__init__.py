"""Explain, grid, diff, identify and check. Each returns a frozen result and prints nothing."""
