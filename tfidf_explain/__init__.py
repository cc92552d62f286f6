"""Tells you why two tf-idf numbers disagree."""
