"""Reads small files whole, and writes output files whole or not at all."""

from __future__ import annotations

import os
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from tfidf_explain import limits
from tfidf_explain.errors import InputError

PathLike = str | os.PathLike[str]

TEMPORARY: set[Path] = set()
"""Files that this process must remove if it ends at once, without unwinding."""
_LOCK_SECONDS = 20


def read_whole(path: str) -> bytes:
    """The content of a config or a baseline, which must not be huge."""
    if not os.path.isfile(path):  # noqa: PTH113
        raise InputError(f"cannot read {path}: it is not a file.")
    try:
        with Path(path).open("rb") as file:
            data = file.read(limits.DOCUMENT_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}.") from None
    if len(data) > limits.DOCUMENT_BYTES:
        raise InputError(f"{path} is too large to be a config or a baseline.")
    return data


def matching(pattern: str, folder: str = "") -> list[str]:
    """The names that a glob stands for, from a folder. A name that exists is no pattern, and one
    that matches nothing stands for itself, to be reported as a missing file."""
    if os.path.lexists(Path(folder, pattern)):
        return [pattern]
    import glob

    return sorted(glob.glob(pattern, root_dir=folder or None, recursive=True)) or [pattern]  # noqa: PTH207


def refuse_if_input(output: PathLike, inputs: Iterable[PathLike]) -> None:
    """Stops if writing the output would replace an input, or add to a folder of them."""
    target = Path(os.path.realpath(output))
    for name in inputs:
        if not os.path.exists(name):  # noqa: PTH110 - unlike Path's, this never raises
            continue
        source = Path(name).resolve()
        if source.is_dir() and source in target.parents:
            raise InputError(
                f"{output} is inside the folder {name}, where it would become a document.",
                "write it somewhere else",
            )
        if os.path.isfile(target) and target.samefile(source):  # noqa: PTH113
            raise InputError(
                f"{output} is also an input, and would be lost.", "choose another name"
            )


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete."""
    try:
        if Path(path).exists() and not Path(path).is_file():  # such as /dev/stdout
            with Path(path).open("wb") as stream:
                yield stream
            return
        target = Path(path).resolve()
        partial = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.partial")
        with _removing(partial):
            with partial.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, partial)
                yield file
            partial.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}.") from None


@contextmanager
def locked(path: PathLike) -> Iterator[None]:
    """Keeps other processes and threads from changing a file, by a lock file beside it."""
    target = Path(os.path.realpath(path))
    lock = target.with_name(f".{target.name[:100]}.lock")
    deadline = time.monotonic() + _LOCK_SECONDS
    while True:
        try:
            lock.touch(exist_ok=False)
            break
        except FileExistsError:
            if time.monotonic() > deadline:
                raise InputError(
                    f"cannot write {path}: another run has locked it.",
                    f"if none is under way, delete {lock}",
                ) from None
            time.sleep(0.02)
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}.") from None
    with _removing(lock):
        yield


@contextmanager
def _removing(path: Path) -> Iterator[None]:
    TEMPORARY.add(path)
    try:
        yield
    finally:
        TEMPORARY.discard(path)
        path.unlink(missing_ok=True)
