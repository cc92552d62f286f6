import pytest

from tfidf_explain.errors import InputError
from tfidf_explain.read.matrix import TypedValue, parse_idf, parse_weight


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("không@5=0.755", ("không", "5", 0.755, 0.001)),
        ("không@ 5 = 0,750", ("không", "5", 0.75, 0.001)),
        ("ann@example.org@d1=3", ("ann@example.org", "d1", 3, 1)),
        ("a=b@1=−1.25E−3", ("a=b", "1", -0.00125, 1e-5)),
        ("@@1=+.5e+1", ("@", "1", 5, 1)),
        ("a@1=0", ("a", "1", 0, 0)),
        ("a@1=0.00", ("a", "1", 0, 0.01)),
    ],
)
def test_sighting(text, parts):
    assert parse_weight(text) == TypedValue(*parts)


def test_idf():
    assert parse_idf("a=@b=1,693") == TypedValue("a=@b", None, 1.693, 0.001)


@pytest.mark.parametrize(
    "text", ["", "a=1", "@1=1", "a@=1", "a@1", "a@1=", "a@1=1,234.5", "a@1=1_0", "a@1=\udcff"]
)
def test_malformed(text):
    with pytest.raises(InputError, match="--saw"):
        parse_weight(text)
