"""The probe corpus: a few documents on which any two known tokenizers or weightings differ."""

from __future__ import annotations

import string
from functools import cache

from tfidf_explain.formula.values import stop_list

_SENTENCES = (
    "The Miller's well-known BREAD isn't cheap: 3.5 dollars, or 250 cents, in 2024!",
    "A baker (x, y or z) was running; she says bakeries terribly need generous organisms.",
    "Café crème, naïve résumé, cafe\u0301 ﬁne Straße ΟΔΟΣ мир कितना 東京 and cafe",
    "snake_case _under 4x4 b2b r2 7 42 e-mail me@example.org #tag <b>bold</b> U.S.A. rock'n'roll",
    "we trekked as evening skies dying, realization of chronology: abbey added ox ax",
    "internationalization fifteenlettered sixteenlettersss pneumonoultramicroscopicsilico",
    "“quoted” it’s em—dash wait… ¿qué? 5€ tab's two  spaces 'single' \"double\" --- ...",
)
_DOCUMENTS = 13  # a prime, with no round logarithm, so that few expressions in N agree by chance
_SHARED = "amber birch cedar delta ember fjord grove heron inlet juniper kelp larch maple"


@cache
def probe_corpus() -> tuple[str, ...]:
    """Every mark of punctuation in every place, the usual stop words, every df and many counts."""
    names = [first + second for first in "bdfg" for second in "aeioukmp"]
    marks = [
        f"{m}lead{n} in{m}side{n} trail{n}{m}"
        for n, m in zip(names, string.punctuation, strict=True)
    ]
    stop_words = sorted(
        {
            *stop_list("nltk").terms,
            *stop_list("tm").terms,
            *stop_list("lucene").terms,
            *["also", "fire", "km", "one", "us", "said", "got", "will"],
        }
    )
    own = [
        *_SENTENCES,
        " ".join(marks[:16]),
        " ".join(marks[16:]),
        *(" ".join(stop_words[n::3]) for n in range(3)),
        "quince",
    ]
    documents = []
    for row, text in enumerate(own):
        # The nth shared word is in n + 1 documents, mostly once, and up to seven times in some.
        words = [
            word
            for n, word in enumerate(_SHARED.split())
            if (row + 3 * n) % _DOCUMENTS <= n
            for _ in range(1 + ((row + n) % 3 == 0) * (1 + (row * n) % 6))
        ]
        documents.append(" ".join([text, *words]))
    return tuple(documents)
