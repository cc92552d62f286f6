"""What a formula is, and how it is spelled. Imports nothing heavy."""
