"""What one `check` command line, or one entry of a config file, asks for."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from tfidf_explain.api import inputs
from tfidf_explain.api.inputs import CorpusLike, FormulaLike, Options
from tfidf_explain.api.queries import QueriesLike
from tfidf_explain.commands.check import rules
from tfidf_explain.errors import InputError
from tfidf_explain.formula.model import Formula
from tfidf_explain.hazards.rule import Rule
from tfidf_explain.models.saved import file_of, is_saved_model
from tfidf_explain.weighting.alignment import Tolerance


@dataclass(frozen=True)
class Request:
    """The corpora to check, and the checks to run on each."""

    corpora: Sequence[CorpusLike | None] = ()
    """None stands for the documents of the option `text`."""
    formula: FormulaLike = None
    same: Sequence[Any] | None = None
    queries: QueriesLike | None = None
    matrix: Any = None
    baseline: Any = None
    select: Sequence[str] | None = None
    ignore: Sequence[str] | None = None
    rtol: float | None = None
    atol: float | None = None
    vocabulary: Any = None
    options: Options = field(default_factory=Options)
    config: str | None = None
    """The file that it came from."""

    def validated(self) -> Request:
        """The request with its formulas parsed, so that a typo stops the run before any check."""
        if self.same is not None and (
            not isinstance(self.same, list | tuple) or len(self.same) != 2
        ):
            raise InputError("same takes two sides, as in ('sklearn', 'textbook').")
        if self.baseline is not None and not isinstance(self.baseline, str | os.PathLike):
            raise InputError("baseline is the path of a file.")
        if self.queries is not None and self.same is None:
            raise InputError("--queries compares the rankings of two formulas.", "add --same A B")
        has_parity = self.matrix is not None or (self.same is not None and self.queries is None)
        if self.vocabulary is not None and not has_parity:
            raise InputError("--vocabulary names a matrix's columns.", "add --matrix FILE")
        if (self.rtol, self.atol) != (None, None) and not has_parity and self.baseline is None:
            raise InputError(
                "--rtol and --atol go with --same, --matrix or --baseline, and not with --queries."
            )
        self.tolerance(Tolerance())
        self.hazards()
        formula = None if self.formula is None else inputs.as_formula(self.formula, self.options)
        sides = self.same and [
            inputs.as_formula(side, self.options) if inputs.is_formula(side) else side
            for side in self.same
        ]
        queries = list(self.queries) if isinstance(self.queries, Iterator) else self.queries
        return replace(self, formula=formula, same=sides, queries=queries)

    @property
    def main_formula(self) -> Formula:
        """The formula that was given, or else scikit-learn's."""
        return inputs.as_formula(self.formula or "sklearn", self.options)

    def hazards(self) -> list[tuple[Any, Sequence[Rule]]]:
        """Each formula to look for hazards under. Beside another check, they must be asked for."""
        formula_has_use = self.matrix is not None or self.baseline is not None
        is_only_for_hazards = not formula_has_use and (
            self.same is None or self.formula is not None
        )
        if self.select is None and self.ignore is None and not is_only_for_hazards:
            return []
        chosen = rules.chosen(self.select, self.ignore or ())
        sides = list(dict.fromkeys(x for x in self.same or () if isinstance(x, Formula)))
        is_about_sides = sides and not formula_has_use and self.formula is None
        return [(each, chosen) for each in (sides if is_about_sides else [self.main_formula])]

    def tolerance(self, default: Tolerance) -> Tolerance:
        """A check's default tolerance, with whichever of rtol and atol were given."""
        given = {"rtol": self.rtol, "atol": self.atol}
        return replace(default, **{name: v for name, v in given.items() if v is not None})

    def files(self) -> Iterator[str]:
        """Every file that the request reads, except the baseline."""
        named = (self.formula, *(self.same or ()), self.matrix, self.vocabulary, self.config)
        for each in (*self.corpora, *named, self.queries):
            if isinstance(each, Formula):
                yield from (source for source in each.fit if isinstance(source, str))
                yield from [file_of(each.text)] * is_saved_model(each.text)
            elif isinstance(each, str | os.PathLike):
                yield file_of(os.fspath(each))
