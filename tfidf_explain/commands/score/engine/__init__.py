"""Recomputes a search engine's explanations from their counts, and says why scores differ."""
