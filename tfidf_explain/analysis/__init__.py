"""Text to terms, as a chain of named steps that can be traced."""
