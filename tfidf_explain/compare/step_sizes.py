"""Which step of a walk from one formula to another moves the values most."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from tfidf_explain.compare.proof import Cause


def largest_step(causes: Sequence[Cause], sizes: Sequence[float]) -> str | None:
    """The parameter whose step is largest. None if there is only one, or a size is not finite."""
    if len(causes) < 2 or not np.isfinite(sizes).all():
        return None
    return causes[int(np.argmax(sizes))].parameter


def largest_step_from(start: float, causes: Sequence[Cause]) -> str | None:
    """The same for the walk of one value, which each cause carries as its `weight`."""
    values = [start, *(cause.weight or 0.0 for cause in causes)]
    return largest_step(causes, [abs(after - before) for before, after in pairwise(values)])
