"""tf-idf functions as people write them in plain Python: a tokenizer, a tf, an idf and a norm."""

import math
import re
import string
from collections import Counter
from dataclasses import dataclass

STOP = {"the", "a", "an", "of", "and", "to", "in", "is"}
NO_PUNCTUATION = str.maketrans("", "", string.punctuation)

TOKENIZERS = {
    "split": lambda text: text.split(),
    "lower, split": lambda text: text.lower().split(),
    r"\w+": lambda text: re.findall(r"\w+", text.lower()),
    r"\w\w+": lambda text: re.findall(r"\b\w\w+\b", text.lower()),
    "[a-z]+": lambda text: re.findall("[a-z]+", text.lower()),
    "[A-Za-z']+": lambda text: re.findall("[A-Za-z']+", text),
    "delete punctuation": lambda text: text.lower().translate(NO_PUNCTUATION).split(),
    "strip punctuation": lambda text: [
        w for word in text.lower().split() if (w := word.strip(string.punctuation))
    ],
    "strip .,!?": lambda text: [w for word in text.lower().split() if (w := word.strip(".,!?"))],
    "isalpha": lambda text: [word for word in text.lower().split() if word.isalpha()],
    "longer than 2": lambda text: [w for w in re.findall(r"\w+", text.lower()) if len(w) > 2],
    "stop list": lambda text: [w for w in re.findall(r"\w+", text.lower()) if w not in STOP],
}
UNSPELLABLE = {
    "first five letters": lambda text: [w[:5] for w in re.findall("[a-z]+", text.lower())],
    "without a final s": lambda text: [
        w[:-1] if len(w) > 3 and w.endswith("s") else w for w in re.findall(r"\w+", text.lower())
    ],
    "not after a vowel": lambda text: [
        w for w in re.findall(r"\w+", text.lower()) if w[0] not in "aeiou"
    ],
    "without vowels": lambda text: [
        w[0] + re.sub("[aeiou]", "", w[1:]) for w in re.findall("[a-z]+", text.lower())
    ],
}
TFS = {
    "count": lambda c, row: c,
    "count/length": lambda c, row: c / row.total(),
    "count/max": lambda c, row: c / max(row.values()),
    "count/distinct": lambda c, row: c / len(row),
    "binary": lambda c, row: 1,
    "1+ln": lambda c, row: 1 + math.log(c),
    "1+log10": lambda c, row: 1 + math.log10(c),
    "ln(1+c)": lambda c, row: math.log(1 + c),
    "sqrt": lambda c, row: math.sqrt(c),
    "augmented": lambda c, row: 0.5 + 0.5 * c / max(row.values()),
    "ln(count/length)": lambda c, row: math.log(c / row.total()),
    "count/(count+2)": lambda c, row: c / (c + 2),
}
IDFS = {
    "ln(N/df)": lambda n, df: math.log(n / df),
    "log10(N/df)": lambda n, df: math.log10(n / df),
    "log2(N/df)": lambda n, df: math.log2(n / df),
    "ln(N/df)+1": lambda n, df: math.log(n / df) + 1,
    "ln(N/(df+1))": lambda n, df: math.log(n / (df + 1)),
    "ln(N/(df+1))+1": lambda n, df: math.log(n / (df + 1)) + 1,
    "smooth+1": lambda n, df: math.log((n + 1) / (df + 1)) + 1,
    "ln(1+N/df)": lambda n, df: math.log(1 + n / df),
    "log10((N+1)/df)": lambda n, df: math.log10((n + 1) / df),
    "robertson": lambda n, df: math.log((n - df + 0.5) / (df + 0.5)),
    "N/df": lambda n, df: n / df,
    "ln(N)/df": lambda n, df: math.log(n) / df,
    "squared": lambda n, df: math.log(n / df) ** 2,
    "smooth squared": lambda n, df: (math.log(n / df) + 1) ** 2,
    "bracket": lambda n, df: math.log((n + 1) / (df + 1) + 1),
    "ln(N)/(1+df)+1": lambda n, df: math.log(n) / (1 + df) + 1,
    "ln((N+2)/df)": lambda n, df: math.log((n + 2) / df),
    "1-df/(N+1)": lambda n, df: 1 - df / (n + 1),
}
NORMS = {
    "none": lambda values: 1,
    "l2": lambda values: math.hypot(*values),
    "l1": lambda values: sum(map(abs, values)),
}


@dataclass(frozen=True)
class Homemade:
    """A function from documents to a dict of weights for each."""

    tokenizer: str
    tf: str
    idf: str
    norm: str

    @classmethod
    def draw(cls, rng, tokenizers=TOKENIZERS):
        return cls(*(rng.choice(list(table)) for table in (tokenizers, TFS, IDFS, NORMS)))

    def tokens(self, documents):
        return list(map((TOKENIZERS | UNSPELLABLE)[self.tokenizer], documents))

    def __call__(self, documents, idf_of=None):
        rows = list(map(Counter, self.tokens(documents)))
        df = Counter(term for row in rows for term in row)
        idf = idf_of or {term: IDFS[self.idf](len(rows), n) for term, n in df.items()}
        raws = [{t: TFS[self.tf](c, row) * idf[t] for t, c in row.items()} for row in rows]
        sizes = [NORMS[self.norm](list(raw.values())) or 1 for raw in raws]
        return [
            {t: w / size for t, w in raw.items()} for raw, size in zip(raws, sizes, strict=True)
        ]
