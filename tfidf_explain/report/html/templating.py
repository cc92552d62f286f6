"""The templates, and the one place where users' text is escaped for them."""

from __future__ import annotations

import re
from functools import cache
from importlib import resources

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from tfidf_explain.phrases import counted
from tfidf_explain.report import blocks, words
from tfidf_explain.report.escaping import visible

_LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
_RIGHT_TO_LEFT = re.compile(f"({_LETTER}+(?:[ \u200c\u200d]+{_LETTER}+)*)")


def render(template: str, **values: object) -> Markup:
    """A template filled with these values, of which all text is escaped."""
    return Markup(_environment().get_template(f"{template}.html.j2").render(values))


def asset(name: str) -> Markup:
    """A style sheet or the script, to be put in the page as it is."""
    file = resources.files(__package__) / "templates" / name
    return Markup(file.read_text(encoding="utf-8"))


def _shown(value: object) -> object:
    return visible(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _isolated(text: str) -> Markup:
    """Sets right-to-left words apart, so that they cannot reorder the sentence around them."""
    parts = enumerate(_RIGHT_TO_LEFT.split(visible(text)))
    return Markup().join(Markup("<bdi>%s</bdi>") % x if n % 2 else escape(x) for n, x in parts)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        finalize=_shown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        clipped=words.clipped,
        counted=counted,
        inlines=blocks.inlines,
        isolated=_isolated,
        plain_text=blocks.plain_text,
        kind=lambda value: type(value).__name__,
        percent=lambda share: f"{round(100 * share, 2):g}%",
        source_lines=lambda text: text.split("\n"),
    )
    return environment
