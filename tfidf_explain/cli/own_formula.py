"""The part of `--help` that shows how to write a formula."""

# click rewraps a paragraph unless it starts with \b.
EPILOG = """\b
Your own tf and idf:
  -f "textbook(tf='count / length', idf='log(N / (df + 1))', log_base='e')"
  -f "sklearn(sublinear_tf=True, norm=None)"

tf can use count, length (the document's tokens) and max_count. idf can use N (the number of
documents) and df (how many hold the term). Add norm='l2' to divide by the vector's length.

\b
`tfidf-explain formulas` lists the libraries and books to start from.
"""
