"""What each parameter does, in words for someone who has just met tf-idf."""

from __future__ import annotations

from tfidf_explain.formula.model import PARAMETERS

SENTENCES = {
    "cleaner": "A pipeline's own steps change the text before any word is counted.",
    "unicode_form": "An accented letter can be stored in two ways; this makes them one term.",
    "lowercase": "Lower-casing makes Cat and cat one term, so their counts add up.",
    "lowercase_given_tokens": "Documents that arrive as lists of tokens may be left in their case.",
    "strip_accents": "Stripping accents makes café and cafe one term, so their counts add up.",
    "preprocessor": "Your own function rewrites the text before it is cut into tokens.",
    "delete_pattern": "Deleting characters before the text is cut turns don't into dont.",
    "analyzer": "A term can be a word, or a run of a few characters.",
    "token_pattern": "How the text is cut decides which words exist, and so what is counted.",
    "min_length": "Tokens shorter than this are dropped, and count for nothing.",
    "max_length": "Tokens longer than this are dropped, and count for nothing.",
    "length_unit": "Measured in bytes, an accented or non-Latin word is longer than it looks.",
    "stop_words": "Words on the stop list are dropped, which also shortens the document.",
    "stop_given_tokens": "Documents that arrive as lists of tokens may keep their stop words.",
    "stem": "Stemming makes cats and cat one term, so their counts add up.",
    "ngram_range": "Runs of neighbouring words can be terms too, beside or in place of words.",
    "order": "A step sees what earlier steps left: a stemmed word can miss the stop list.",
    "n_features": "Hashing can put different words in one column, where they share a count.",
    "hash_seed": "Another seed sends words to other columns, so other words share a count.",
    "hash_sign": "A hash can be negative, which may move a word's column or negate its count.",
    "fit": "The vocabulary, N and df are learnt from these documents, so others give another idf.",
    "count_empty_documents": "Counting documents that have no terms raises N, and so the idf.",
    "n_docs": "N is the number of documents in the idf; the larger it is, the rarer a term looks.",
    "vocabulary": "Only the terms on this list get a weight.",
    "min_df": "A term in fewer documents than this is dropped.",
    "floor_min_df": "A share of the documents may be rounded down before rare terms are dropped.",
    "max_df": "A term in more documents than this is dropped.",
    "min_cf": "A term that occurs less often than this in the whole corpus is dropped.",
    "keep_terms": "Terms on this list stay, however few or many documents hold them.",
    "max_features": "Only this many of the commonest terms are kept.",
    "rank_by": "The commonest terms can be those used most often, or those in most documents.",
    "ties": "When terms tie for the last place in the vocabulary, this picks which stay.",
    "unseen": "A word outside the vocabulary can be dropped, or still count in some way.",
    "tf": "Says what a count is worth: itself, its logarithm, or a share.",
    "k1": "In BM25, the larger k1 is, the longer repeats of a word keep adding weight.",
    "b": "In BM25, the larger b is, the more a long document is marked down.",
    "delta": "Adds a little to tf, so that a word in a very long document still counts.",
    "stored_length": "A search engine stores a document's length in one byte, which rounds it.",
    "absent_terms": "Some formulas give a term a weight even in a document that lacks it.",
    "boost": "Multiplies every weight by the same number.",
    "log_base": "Is the base of the logarithm: ln(x) is about 2.3 times log10(x).",
    "idf": "Measures rarity: the fewer documents hold a term, the higher.",
    "idf_offset": "Is added to each idf, so a term in every document still counts.",
    "idf_floor": "Replaces the negative idf that a very common term would otherwise get.",
    "epsilon": "A negative idf is replaced by this share of the mean idf.",
    "floor_zero_idf": "An idf of exactly 0 may be replaced, as a negative one is.",
    "idf_min_df": "A term in fewer documents than this keeps its column but weighs 0.",
    "norm": "Divides a document's weights by one number, such as the vector's length, so that "
    "long documents do not outweigh short ones.",
    "pivot": "Documents longer than this are divided by less than their length, shorter by more.",
    "slope": "Sets how much of a document's own length goes into what it is divided by.",
    "norm_before_idf": "The length that divides the weights can be measured before idf is applied.",
    "dtype": "float32 keeps about 7 digits and float64 about 16, so the last digits differ.",
    "rounding": "In float32, the order of the operations changes the last digit.",
    "shards": "Each shard works out idf from its own documents, so equal texts can score apart.",
    "query": "A word of the query can be weighted like a document's, or simply counted.",
    "query_norm": "Scales all of a query's scores by one number, which keeps their order.",
    "similarity": "A cosine divides by the lengths of both vectors, and a dot product does not.",
    "coord": "Multiplies a score by the share of the query's words that the document has.",
    "match": "A document may need every word of the query to score at all.",
}
_PHRASES = {
    "unicode_form": "how accented letters are stored",
    "tf": "what a count is worth",
    "log_base": "the base of the logarithm",
    "idf": "how rarity is measured",
    "idf_offset": "a number added to the idf",
    "dtype": "how many digits are kept",
}


def sentence(parameter: str) -> str:
    """One plain sentence on what the parameter does."""
    return SENTENCES[parameter]


def phrase(parameter: str, *values: str) -> str:
    """A few words for the parameter, which can go in brackets after its name."""
    if parameter == "norm" and set(values) == {"l2", "none"}:
        return "dividing by the vector's length"
    return _PHRASES.get(parameter, PARAMETERS[parameter].meaning)
