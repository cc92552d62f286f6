"""The reasoning of `score`: cosines, query scores, rankings and search engines' explanations."""
