"""Has an existing Dask cluster do the counting."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any, TypeVar

from tfidf_explain.counting.workers import in_order
from tfidf_explain.errors import InputError, TfidfExplainError, missing_extra

T = TypeVar("T")
R = TypeVar("R")

CONNECT_SECONDS = 3
WORKER_SECONDS = 15


@contextmanager
def connected(scheduler: Any) -> Iterator[Any]:
    """A client for an address, closed afterwards. A client that was passed in is left open."""
    if not isinstance(scheduler, str):
        yield scheduler
        return
    if not scheduler.strip():
        raise InputError("the scheduler's address is empty.", "write it as tcp://HOST:PORT")
    try:
        from distributed import Client
    except ImportError:
        raise missing_extra("--scheduler", "dask", "dask[distributed]") from None
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"cannot reach a Dask scheduler at {scheduler}: {error}",
            "check the address (tcp://HOST:PORT), or leave --scheduler out to count here",
        ) from None
    with client:
        yield client


def map_on_cluster(client: Any, function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Dask itself runs a task again if its worker is lost."""
    try:
        client.wait_for_workers(1, timeout=WORKER_SECONDS)
        ahead = 3 * sum(client.nthreads().values()) + 1
        yield from in_order((client.submit(function, x, pure=False) for x in items), ahead)
    except TfidfExplainError as error:
        raise type(error)(
            f"on a Dask worker: {error.message}",
            error.hint or "every worker must see the corpus at the same path",
        ) from None
    except (Exception, CancelledError) as error:
        raise InputError(
            f"the Dask cluster could not count the corpus: {error!r}",
            "it needs at least one worker, each with this version of tfidf-explain installed",
        ) from error
