"""A baseline on disk, which is written only on request."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

import tfidf_explain
from tfidf_explain.commands.check import baseline
from tfidf_explain.commands.check.digests import digest
from tfidf_explain.commands.check.drift import Baseline
from tfidf_explain.errors import InputError
from tfidf_explain.read.corpus.model import Corpus
from tfidf_explain.report.files import PathLike, read_whole, refuse_if_input, replacing


def read(path: PathLike, corpus: Corpus, position: int, update: bool) -> Baseline:
    """`position` tells apart corpora that are not files."""
    name, records = os.fspath(path), []
    if os.path.lexists(name):
        data = read_whole(name)
        records = [] if update and not data else baseline.loads(data, name)
    elif not update:
        raise InputError(f"there is no baseline {name}.", "record one by adding --update")
    place = str(position)
    if corpus.path:
        place = Path(os.path.relpath(corpus.path, Path(name).absolute().parent)).as_posix()
    own_library = f"tfidf-explain {tfidf_explain.__version__}"
    return Baseline(name, records, digest(os.fsencode(place)), own_library)


def write(before: Baseline, record: baseline.Record, inputs: Iterable[str]) -> None:
    """Other corpora keep their records."""
    refuse_if_input(before.name, inputs)
    if record != before.in_place:
        others = [each for each in before.records if each.place != record.place]
        with replacing(before.name) as file:
            file.write(baseline.dumps([*others, record]))
