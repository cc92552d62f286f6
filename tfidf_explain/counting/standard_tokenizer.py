"""Lucene's StandardTokenizer: Unicode's word boundaries, with its own rules for emoji."""

from __future__ import annotations

from tfidf_explain.counting.grammar import WORD_BREAK_CLASSES, Grammar

_LONGEST = 255
"""In UTF-16 units. The scanner sees no further than this from the start of a token."""

_CLASSES = WORD_BREAK_CLASSES | {
    "emoji": r"\p{Extended_Pictographic}",
    "emoji_mark": rf"[[{WORD_BREAK_CLASSES['mark']}]--[\ufe0e\ufe0f]]",
    "skin_tone": r"\p{Emoji_Modifier}",
    "takes_skin_tone": r"\p{Emoji_Modifier_Base}",
}

_WORD = r"""
    (?= (?: <connector> <mark>*+ )*+ <letter digit katakana> )
    (?: <hebrew> <mark>*+ (?: ' <mark>*+ | " <mark>*+ <hebrew> <mark>*+ ) (?=<letter digit connector>)
      | <letter digit>+ <mark>*+ (?=<letter digit connector>)
      | <letter> <mark>*+ <mid_letter> <mark>*+ (?=<letter>)
      | <digit> <mark>*+ <mid_digit> <mark>*+ (?=<digit>)
      | <katakana> <mark>*+ (?=<katakana connector>)
      | <connector> <mark>*+ (?=<letter digit katakana connector>)
    )*+
    (?: <hebrew> <mark>*+ (?: ' | " <mark>*+ <hebrew> ) | . ) <mark>*+
"""
_ONE_EMOJI = r"(?: \u200d* <emoji> <emoji_mark>* \ufe0f? | <skin_tone> <emoji_mark>* )"
_TOKEN = Grammar(
    rf"""
    {_WORD}
  | {_ONE_EMOJI} (?: (?: (?<=\u200d) | \u200d ) {_ONE_EMOJI} )*
  | [\#*] <emoji_mark>* \ufe0f? \u20e3 <emoji_mark>*
  | (?: <flag_half> <mark>*+ ){{2}}
  | (?: <south_east_asian> <mark>*+ )+
  | <han hiragana> <mark>*+
    """,
    _CLASSES,
)


def unicode_words(text: str) -> list[str]:
    return _TOKEN.compiled_for(text).findall(text)
