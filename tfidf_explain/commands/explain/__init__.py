"""The reasoning of `explain`, `grid` and `weights`: one formula's numbers, step by step."""
