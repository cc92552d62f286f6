"""A query against documents: the query's vector, each score, rankings and their derivations."""
