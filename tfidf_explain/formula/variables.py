"""The names that expressions may use, with what each one means."""

CONSTANTS = {
    "k1": "BM25's saturation",
    "b": "BM25's share of length normalisation",
    "delta": "the lower bound that BM25+ and BM25L add",
    "epsilon": "the share of the mean idf that replaces a negative idf",
    "pivot": "the length at which a pivoted norm equals the plain one",
    "slope": "the slope of a pivoted norm",
}
OF_CORPUS = {
    "N": "the number of documents fitted",
    "avg_length": "the mean of length over the documents fitted",
    "avg_distinct": "the mean of distinct",
    "avg_distinct_unpruned": "the same, before any term is pruned",
    "avg_characters": "the mean of characters",
    "largest_df": "the largest df in the vocabulary",
}
OF_DOCUMENT = {
    "length": "the document's tokens that are in the vocabulary",
    "distinct": "its distinct terms",
    "max_count": "its largest count",
    "mean_count": "length / distinct",
    "characters": "the characters of its tokens, with one space for each",
    "doc_max_df": "the largest df among its terms",
}
OF_CELL = {"count": "how often the term is in the document"}
OF_TERM = {
    "df": "the number of documents that hold the term",
    "cf": "the term's total count in all documents",
}
OF_VECTOR = {
    "l1": "the sum of the document's absolute raw weights",
    "l2": "the Euclidean length of its raw weights",
    "nonzero": "how many of its raw weights are not zero",
    "avg_l2": "the mean of l2 over the documents fitted",
}
OF_IDF = {"mean_idf": "the mean idf of the vocabulary, before any floor"}

_ANYWHERE = (*OF_DOCUMENT, *OF_CORPUS, *CONSTANTS)
IN_TF = (*OF_CELL, *_ANYWHERE)
IN_IDF = (*OF_TERM, *OF_CORPUS, "doc_max_df", *CONSTANTS)
IN_IDF_FLOOR = (*OF_IDF, *OF_CORPUS, *CONSTANTS)
IN_NORM = (*OF_VECTOR, *_ANYWHERE)
MEANINGS = OF_CELL | OF_TERM | OF_DOCUMENT | OF_CORPUS | OF_VECTOR | OF_IDF | CONSTANTS
