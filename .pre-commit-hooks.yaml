- id: tfidf-explain
  name: tfidf-explain check
  description: Runs the checks listed under [tool.tfidf-explain] in pyproject.toml.
  entry: tfidf-explain check
  language: python
  pass_filenames: false
  always_run: true
