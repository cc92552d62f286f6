"""Fills the tables of formulas.md from the package's own data: python docs/tables.py"""

import re
from pathlib import Path

from tfidf_explain.formula import variables
from tfidf_explain.formula.model import PARAMETERS
from tfidf_explain.formula.spelling import spell_parameter
from tfidf_explain.formula.values import STEMMERS, Cut, stop_list, stop_list_names
from tfidf_explain.presets import all_presets
from tfidf_explain.report.layout.presets import weighting_of

PAGE = Path(__file__).with_name("formulas.md")
SCOPES = {
    "tf": variables.IN_TF,
    "idf": variables.IN_IDF,
    "idf_floor": variables.IN_IDF_FLOOR,
    "norm": variables.IN_NORM,
}


def tables():
    """Each table's marker, header and rows."""
    yield (
        "presets",
        ["Preset", "What", "tf", "idf", "norm", "Checked against"],
        [
            [f"`{name}`", p.summary, *(f"`{x}`" for x in weighting_of(p.default)), p.checked]
            for name, p in all_presets().items()
        ],
    )
    yield (
        "parameters",
        ["Parameter", "Stage", "Meaning", "Unless set"],
        [
            [f"`{name}`", p.stage, p.meaning, f"`{spell_parameter(name, p.default)}`"]
            for name, p in PARAMETERS.items()
        ],
    )
    yield "cuts", ["Name", "Cuts text so"], [[f"`{cut.name}`", cut.value] for cut in Cut]
    lists = [n for n in stop_list_names() if not n.startswith("bm25s_") or "english" in n]
    yield "stop lists", ["Name", "Words"], [[f"`{n}`", str(len(stop_list(n).terms))] for n in lists]
    yield "stemmers", ["`stem`", "Stemmer"], [[f"`{n}`", what] for n, what in STEMMERS.items()]
    yield (
        "variables",
        ["Name", "Meaning", "Known in"],
        [
            [f"`{name}`", meaning, ", ".join(s for s, names in SCOPES.items() if name in names)]
            for name, meaning in variables.MEANINGS.items()
            if name not in variables.CONSTANTS
        ],
    )


def filled(text):
    """The page with every table up to date."""
    for name, header, rows in tables():
        lines = "".join(
            f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows]
        )
        before, after = re.split(rf"(?s)<!-- {name} -->\n.*?<!-- end -->", text)
        text = f"{before}<!-- {name} -->\n{lines}<!-- end -->{after}"
    return text


if __name__ == "__main__":
    PAGE.write_text(filled(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
