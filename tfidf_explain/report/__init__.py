"""Results to terminal, JSON, Markdown, HTML and the rest. Does no arithmetic."""
