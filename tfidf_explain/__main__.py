"""Runs the command line as `python -m tfidf_explain`."""

from tfidf_explain.cli import main

main()
