"""What a formula is, how it is spelled, and the presets. Imports nothing heavy."""
