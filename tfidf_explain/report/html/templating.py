"""The templates, and the one place where users' text is escaped for them."""

from __future__ import annotations

from functools import cache
from importlib import resources

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from tfidf_explain.report import blocks, words
from tfidf_explain.report.escaping import visible


def render(template: str, **values: object) -> Markup:
    return Markup(_environment().get_template(f"{template}.html.j2").render(values))


def stylesheet(name: str) -> Markup:
    file = resources.files(__package__) / "templates" / f"{name}.css"
    return Markup(file.read_text(encoding="utf-8"))


def _shown(value: object) -> object:
    return visible(value) if isinstance(value, str) and not isinstance(value, Markup) else value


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
        counted=words.counted,
        inlines=blocks.inlines,
        kind=lambda value: type(value).__name__,
        percent=lambda share: f"{round(100 * share, 2):g}%",
        source_lines=lambda text: text.split("\n"),
    )
    return environment
