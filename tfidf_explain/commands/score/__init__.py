"""The reasoning of `score`: cosines, query scores, rankings, and a search engine's explanations."""
