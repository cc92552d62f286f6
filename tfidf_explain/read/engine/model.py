"""A search engine's explanation as it was given, and the limits on its size."""

from __future__ import annotations

from dataclasses import dataclass, field

from tfidf_explain.errors import InputError
from tfidf_explain.read.source import excerpt

MAX_BYTES = 32 * 2**20
MAX_NODES = 200_000
MAX_DEPTH = 64
_LARGEST_FLOAT32 = 3.41e38


@dataclass
class Node:
    """One line of an explanation, with the lines below it."""

    value: float
    description: str
    details: list[Node] = field(default_factory=list)
    is_match: bool = True
    """False only where the engine flags it so. Most no-match nodes say it in words."""


@dataclass(frozen=True)
class EngineHit:
    """One document's explanation, and what the response says of that document."""

    source: str
    root: Node
    id: str | None = None
    index: str | None = None
    shard: str | None = None
    node: str | None = None
    score: float | None = None
    """The search's own `_score`."""


class NodeMaker:
    """Makes the nodes of one input, and refuses those past the limits."""

    def __init__(self, source: str) -> None:
        self.source = source
        self._made = 0

    def count(self, parts: int) -> None:
        """Counts nodes, or the items of a list that is searched for them, against the limit."""
        self._made += parts
        if self._made > MAX_NODES:
            raise too_large(self.source, f"{MAX_NODES:,} nodes")

    def make(self, value: object, description: str, depth: int, is_match: bool = True) -> Node:
        """A node with no details yet."""
        self.count(1)
        if depth > MAX_DEPTH:
            raise self.too_deep()
        if (number := as_number(value)) is None:
            raise InputError(
                f"{self.source}: the value of {excerpt(description)} is not a finite number.",
                "give the engine's output unedited",
            )
        return Node(number, description, is_match=is_match)

    def too_deep(self) -> InputError:
        """The refusal of input that is nested too deeply."""
        return InputError(f"{self.source} is nested over {MAX_DEPTH} deep, which is the limit.")


def as_number(value: object) -> float | None:
    """A value as a number that an engine could have scored with, or else None."""
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    try:
        number = float(value)
    except (ValueError, OverflowError):
        return None
    return number if abs(number) <= _LARGEST_FLOAT32 else None


def too_large(source: str, limit: str = f"{MAX_BYTES // 2**20} MiB") -> InputError:
    """The refusal of input past a limit on size."""
    return InputError(
        f"{source} has over {limit}, which is the limit.",
        'ask for fewer hits, as with "size": 10, and leave out the text with "_source": false',
    )
