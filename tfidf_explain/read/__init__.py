"""Files and objects to documents, counts, matrices and search engines' output."""
