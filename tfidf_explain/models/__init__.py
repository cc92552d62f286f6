"""Live and saved library objects as formulas, and runs of the real library to verify ours."""
