"""What each report says, once, as blocks. The terminal, Markdown and HTML all render these."""
