"""The JSON keys of `score`."""

KEYS = {
    "Scores": "corpus query like rankings verifications hazards notes",
    "Ranking": "formula hits unused_words pair same_scores causes set_aside walk_doc factor "
    "same_order order_causes",
    "ScoreCause": "parameter before after formula wordings weight score=weight",
    "Hit": "doc id rank score shard terms query_length document_length reason tree",
    "TermScore": "term contribution query_weight document_weight count df absence",
    "UnusedWord": "word outcome parameter reason suggestions",
    "Pair": "above below gap terms other_terms other_gap",
    "TermGap": "term above below gap counts idf factors",
}
