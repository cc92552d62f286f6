import pytest
from nltk.text import TextCollection

from tests.presets.live import generate, split
from tests.support import assert_weights_equal, weights_of


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("fit", [None, generate("fit")], ids=["own", "other"])
def test_tf_idf(seed, fit):
    documents = generate(seed, empty=seed % 2)
    tokens, collection = split(documents), TextCollection(split(fit or documents))
    expected = [{term: collection.tf_idf(term, each) for term in each} for each in tokens]
    assert_weights_equal(weights_of(documents, "nltk", fit), expected)
    assert_weights_equal(weights_of(tokens, "nltk", fit and split(fit)), expected)
