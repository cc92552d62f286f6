"""A baseline on disk, which is written only on request."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import tfidf_explain
from tfidf_explain.commands.check import baseline
from tfidf_explain.commands.check.digests import digest
from tfidf_explain.commands.check.drift import Baseline
from tfidf_explain.errors import InputError
from tfidf_explain.read.corpus.model import Corpus
from tfidf_explain.report.files import PathLike, locked, read_whole, refuse_if_input, replacing


def read(
    path: PathLike, corpus: Corpus, position: int, update: bool, named: Sequence[str]
) -> Baseline:
    """The baseline as this corpus sees it. `position` tells apart corpora that are not files, and
    `named` are all the files of the run."""
    name = os.fspath(path)
    if not os.path.lexists(name) and not update:
        raise InputError(f"there is no baseline {name}.", "record one by adding --update")
    records, own_library = _records(name, update), f"tfidf-explain {tfidf_explain.__version__}"
    if not corpus.path:
        return Baseline(name, records, digest(str(position).encode()), own_library)
    place = _place(corpus.path, name)
    if not update and all(each.place != place for each in records):
        # The corpus may have been renamed, but not from a name that another file still has.
        taken = {_place(other, name) for other in _other_files(corpus.path, name, named)}
        records = [each for each in records if each.place not in taken]
    return Baseline(name, records, place, own_library)


def write(before: Baseline, record: baseline.Record, inputs: Iterable[str]) -> None:
    """Puts one record in the file, keeping the others, even those written meanwhile."""
    refuse_if_input(before.name, inputs)
    if record != before.in_place:
        with locked(before.name):
            others = [each for each in _records(before.name, True) if each.place != record.place]
            with replacing(before.name) as file:
                file.write(baseline.dumps([*others, record]))


def _records(name: str, may_be_empty: bool) -> list[baseline.Record]:
    data = read_whole(name) if os.path.lexists(name) else b""
    return [] if may_be_empty and not data else baseline.loads(data, name)


def _place(corpus: PathLike, name: str) -> str:
    way = Path(os.path.relpath(corpus, Path(name).absolute().parent))
    return digest(os.fsencode(way.as_posix()))


def _other_files(corpus: str, name: str, named: Sequence[str]) -> Iterator[PathLike]:
    """The run's files and their neighbours, among which a record's corpus is looked for."""
    nearby: list[PathLike] = list(named)
    for folder in {Path(each).absolute().parent for each in (corpus, name)}:
        with suppress(OSError):
            nearby += folder.iterdir()
    for other in nearby:
        with suppress(OSError):
            if not Path(other).samefile(corpus):
                yield other
