from tfidf_explain.cli import main

main()
