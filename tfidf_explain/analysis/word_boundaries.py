"""Words as ICU finds them, and quanteda's variation on that.

The rules are written out here, because icu4py can neither take other rules nor say which segments
are words. ICU itself is needed only for the scripts that it cuts by dictionary.
"""

from __future__ import annotations

from itertools import filterfalse, pairwise

from tfidf_explain.analysis.grammar import WORD_BREAK_CLASSES, Grammar
from tfidf_explain.errors import missing_extra

_KANA_KANJI = r"\p{Script=Han}\p{Script=Hiragana}\p{WB=Katakana}"
_HANGUL = r"\uac00-\ud7a3"
_LETTER = (
    rf"[[{WORD_BREAK_CLASSES['letter']}]--[{_KANA_KANJI}{_HANGUL}]]"
    r"[\p{Line_Break=Complex_Context}--\p{WB=Extend}]"
)
_ICU = WORD_BREAK_CLASSES | {
    "letter": _LETTER,
    "mark": rf"[[{WORD_BREAK_CLASSES['mark']}]--\p{{Script=Han}}]",
    "kana_kanji": _KANA_KANJI,
    "hangul": _HANGUL,
    "ideograph": r"\p{Ideographic}",
    "space": r"\p{WB=WSegSpace}",
    "line_end": r"\p{WB=CR}\p{WB=LF}\p{WB=Newline}",
    "hyphen": "[a--a]",  # none joins words
}
_QUANTEDA = _ICU | {
    "letter": _LETTER + "@",
    "mid_letter": rf"[[{_ICU['mid_letter']}]--[:\ufe55\uff1a]]",
    "hyphen": r"\p{Pd}",
    "alphanumeric": r"\p{L}\p{N}",
    # quanteda's test ignores case, and so takes an iota for the subscript one, which is a mark.
    "invisible": r"\p{Z}\p{C}\p{M}Ιι",
    "punctuation": r"\p{P}",
}

# The first two lines are short cuts for a plain word and a lone sign. In general a segment is
# characters that hold on to the next one, and then one that does not.
_SEGMENT = r"""
    <letter digit>++ (?!<connector mark>|["']|<mid_letter mid_digit hyphen><letter digit mark>)
  | (?!<letter digit katakana connector kana_kanji hangul space flag_half mark>) . (?!<mark>)
  | <line_end>
  | (?: <flag_half> <mark>*+ (?=<flag_half>) )?
    (?: <letter digit>+ <mark>*+ (?=<letter digit connector>)
      | <letter> <mark>*+ <mid_letter> <mark>*+ (?=<letter>)
      | <digit> <mark>*+ <mid_digit> <mark>*+ (?=<digit>)
      | <letter digit> <mark>*+ <hyphen> <mark>*+ (?=<letter digit>)
      | <hebrew> <mark>*+ (?: " <mark>*+ (?=<hebrew>) | (?=') )
      | <katakana> <mark>*+ (?=<katakana connector>)
      | <connector> <mark>*+ (?=<letter digit katakana connector>)
      | <kana_kanji> (?=<kana_kanji>)
      | <hangul> (?=<hangul>)
      | <space> (?=<space>)
      | . <mark>*+ (?<=\u200d) (?=<pictograph>)
    )*+
    . <mark>*+
"""
_ICU_SEGMENTS = Grammar(_SEGMENT, _ICU)
_QUANTEDA_SEGMENTS = Grammar(_SEGMENT, _QUANTEDA)

# ICU judges a segment by how it ends.
_WORD = Grammar(
    r"""
    .* (?: <letter digit katakana hiragana ideograph> <mark>*+
         | <hangul>
         | <letter digit katakana connector> <mark>*+ <connector>
         | <kana_kanji>{2}
         | <hebrew> <mark>*+ '
       )
    """,
    _ICU,
)
_NEEDS_DICTIONARY = Grammar("<kana_kanji south_east_asian>", _ICU)
_JOINERS = Grammar("@ | (?<=<letter digit mark>) <hyphen>", _QUANTEDA)
_INVISIBLE = Grammar("<invisible>+", _QUANTEDA)
_INVISIBLE_OR_PUNCTUATION = Grammar("<invisible>+ | <punctuation>", _QUANTEDA)
_KEPT_WHOLE = Grammar(
    r"""(
      [-+\w.]++ @ [-a-zA-Z0-9]+ (?: \.[-a-zA-Z0-9]+ )* \.[a-z]+
    | (?: [-+.a-zA-Z0-9]{2,20}:// | www\. ) [-+\w@\#:.%~=&/]+ (?: \.[-a-zA-Z0-9]+ )+
      (?: [/?\#] [-+\w@\#:.%~=&]+ )* [/?\#]?
    | @ [\w]+
    | \# (?: <alphanumeric> | _ )+ \#?
    )""".replace(r"\w", "a-zA-Z0-9_"),
    _QUANTEDA,
)
_CLOSING = "\ue002"


def _by_dictionary(segments: list[str]) -> list[str]:
    words: list[str] = []
    for segment in segments:
        if len(segment) > 1 and _NEEDS_DICTIONARY.on_any.search(segment):
            words += _ask_icu(segment)
        else:
            words.append(segment)
    return words


def _ask_icu(segment: str) -> list[str]:
    try:
        from icu4py.breakers import WordBreaker
    except ImportError:
        purpose = "Cutting Chinese, Japanese, Thai, Lao, Khmer or Burmese as R does"
        raise missing_extra(purpose, "icu", "icu4py") from None
    # A letter stands in for what only quanteda's rules join, so that ICU sees one segment too.
    ends = [0]
    for word in WordBreaker(_JOINERS.on_any.sub("a", segment), "en_US"):
        ends.append(ends[-1] + len(word))
    return [segment[start:end] for start, end in pairwise(ends)]


def icu_words(text: str) -> list[str]:
    """The segments of a text that ICU takes for words or numbers."""
    if text.isascii():
        return list(filter(_WORD.on_ascii.fullmatch, _ICU_SEGMENTS.on_ascii.findall(text)))
    return _by_dictionary(list(filter(_WORD.on_any.fullmatch, _ICU_SEGMENTS.on_any.findall(text))))


def _quanteda_segments(text: str) -> list[str]:
    if text.isascii():
        return _QUANTEDA_SEGMENTS.on_ascii.findall(text)
    return _by_dictionary(_QUANTEDA_SEGMENTS.on_any.findall(text))


def _around_addresses(text: str) -> list[str]:
    """quanteda puts private characters around each address or tag, cuts, and joins what lies
    between them. A mark that clings to the closing one hides it, so that tag stays in pieces."""
    first, *rest = _KEPT_WHOLE.compiled_for(text).split(text)
    tokens = _quanteda_segments(first)
    for whole, after in zip(rest[::2], rest[1::2], strict=True):
        closing, *following = _quanteda_segments(_CLOSING + after)
        tokens += [whole] if closing == _CLOSING else [*_quanteda_segments(whole), closing]
        tokens += following
    return tokens


def _quanteda_tokens(text: str, dropped: Grammar) -> list[str]:
    may_hold_address = "@" in text or "#" in text or "://" in text or "www." in text
    tokens = _around_addresses(text) if may_hold_address else _quanteda_segments(text)
    pattern = dropped.compiled_for(text)
    return list(filterfalse(pattern.fullmatch, tokens)) if pattern.search(text) else tokens


def icu_tokens(text: str) -> list[str]:
    """quanteda's tokens, punctuation included."""
    return _quanteda_tokens(text, _INVISIBLE)


def icu_tokens_without_punctuation(text: str) -> list[str]:
    """quanteda's tokens under `remove_punct = TRUE`."""
    return _quanteda_tokens(text, _INVISIBLE_OR_PUNCTUATION)
