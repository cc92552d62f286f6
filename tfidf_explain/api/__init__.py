"""The public Python API, which the command line calls too. Import it from `tfidf_explain`."""
