"""Files to documents, each knowing its file and line."""
