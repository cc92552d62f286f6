"""Whether the spaces round labels are padding, or part of character n-grams."""

from __future__ import annotations

from collections.abc import Sequence


def tidy_labels(labels: Sequence[str]) -> list[str]:
    """The labels without their padding. One that is only white space is a character, and stays."""
    bare = [label.strip() or label for label in labels]
    return bare if bare == labels or not spaces_matter(labels) else list(labels)


def spaces_matter(labels: Sequence[str]) -> bool:
    """Whether spaces tell labels apart, or stand where those of character n-grams would."""
    distinct = {label for label in labels if label.strip()}
    edged = [label for label in distinct if label != label.strip()]
    if len({label.strip() for label in distinct}) < len(distinct):
        return True
    if len(edged) < 2:
        return False
    sides = {(label[0].isspace(), label[-1].isspace()) for label in edged}
    if len(set(map(len, distinct))) == 1 and sides >= {(True, False), (False, True)}:
        return True
    # N-grams overlap their neighbours: " ca" runs on into "cat", and that into "at ".
    heads, tails = {label[:-1] for label in distinct}, {label[1:] for label in distinct}
    overlapping = sum(
        (label[0].isspace() and label[1:] in heads) or (label[-1].isspace() and label[:-1] in tails)
        for label in edged
    )
    return overlapping * 2 > len(edged)
