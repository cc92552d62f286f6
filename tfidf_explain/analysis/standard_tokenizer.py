"""Lucene's StandardTokenizer: Unicode's word boundaries, with its own rules for emoji."""

from __future__ import annotations

from tfidf_explain.analysis.code_points import CodePoints
from tfidf_explain.analysis.grammar import WORD_BREAK_CLASSES, Grammar

_WINDOW = 255
"""In UTF-16 units. Lucene sees no further than this from the start of a token."""

# Pictographs in Lucene's older Unicode, such as ★ and ♪, that may not be so in the regex module's.
_FORMER_PICTOGRAPHS = CodePoints(
    "2388 2600-2605 2607-2612 2614-2685 2690-2705 2708-2712 2763-2767 1F000-1F0FF 1F10D-1F10F "
    "1F12F 1F16C-1F16F 1F1AD-1F1E5 1F249-1F3FA 1F400-1F53D 1F546-1F64F 1F680-1F6FF 1F774-1F77F "
    "1F7D5-1F7FF 1F80C-1F80F 1F848-1F84F 1F85A-1F85F 1F888-1F88F 1F8AE-1F8FF 1F947-1FFFD"
)
_CLASSES = WORD_BREAK_CLASSES | {
    "letter": rf"[[{WORD_BREAK_CLASSES['letter']}]--\xb8]",  # the cedilla became a letter later
    "pictograph": WORD_BREAK_CLASSES["pictograph"] + _FORMER_PICTOGRAPHS.in_pattern(),
    "emoji_mark": rf"[[{WORD_BREAK_CLASSES['mark']}]--[\ufe0e\ufe0f]]",
    "skin_tone": r"\p{Emoji_Modifier}",
}

# Characters that hold on to the next one, and then the one that does not.
_WORD = r"""
    (?= (?: <connector> <mark>*+ ){0,254}+ <letter digit katakana> )
    (?: <hebrew> <mark>*+ (?: ' | " <mark>*+ <hebrew> ) <mark>*+ (?=<letter digit connector>)
      | <letter digit>+ <mark>*+ (?=<letter digit connector>)
      | <letter> <mark>*+ <mid_letter> <mark>*+ (?=<letter>)
      | <digit> <mark>*+ <mid_digit> <mark>*+ (?=<digit>)
      | <katakana> <mark>*+ (?=<katakana connector>)
      | <connector> <mark>*+ (?=<letter digit katakana connector>)
    )*+
    (?: <hebrew> <mark>*+ (?: ' | " <mark>*+ <hebrew> ) | . ) <mark>*+
"""
_EMOJI = r"(?: \u200d{0,254}+ <pictograph> <emoji_mark>*+ \ufe0f? | <skin_tone> <emoji_mark>*+ )"
_TOKEN = Grammar(
    rf"""
    <letter digit>++ (?! <connector mid_letter mid_digit mark> | " )
  | {_WORD}
  | {_EMOJI} (?: [\U000e0020-\U000e007e]++ \U000e007f | (?: (?: (?<=\u200d) | \u200d ) {_EMOJI} )* )
  | [\#*] <emoji_mark>* \ufe0f? \u20e3 <emoji_mark>*+
  | (?: <flag_half> <mark>*+ ){{2}}
  | (?: <south_east_asian> <mark>*+ )++
  | <han hiragana> <mark>*+
    """,
    _CLASSES,
)


def unicode_words(text: str) -> list[str]:
    """The tokens of Lucene's StandardTokenizer, which cuts up any that is too long."""
    pattern = _TOKEN.compiled_for(text)
    tokens: list[str] = pattern.findall(text)
    if 2 * len(text) <= _WINDOW or 2 * max(map(len, tokens), default=0) <= _WINDOW:
        return tokens
    tokens, start = [], 0
    while start < len(text):
        units = text[start : start + _WINDOW].encode("utf-16-le")[: 2 * _WINDOW]
        if found := pattern.match(units.decode("utf-16-le", "ignore")):
            tokens.append(found[0])
        start += found.end() if found else 1
    return tokens
