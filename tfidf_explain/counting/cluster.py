"""Has an existing Dask cluster do the counting."""

from __future__ import annotations

import asyncio
import hashlib
import pickle
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from tfidf_explain.errors import InputError, TfidfExplainError, missing_extra

T = TypeVar("T")
R = TypeVar("R")

CONNECT_SECONDS = 3
WORKER_SECONDS = 15
_STARTING_SECONDS = 600  # a cluster that has asked for workers may have to boot machines
_POLL_SECONDS = 0.25
_LEAST_AHEAD = 8  # an adaptive cluster grows with the tasks that are waiting


@contextmanager
def connected(scheduler: Any) -> Iterator[Any]:
    """A client for an address or a cluster, closed afterwards. A client passed in is left open."""
    if hasattr(scheduler, "submit"):
        yield scheduler
        return
    address = getattr(scheduler, "scheduler_address", scheduler)
    if not isinstance(address, str):
        kind = type(address).__name__
        raise InputError(f"--scheduler takes an address, a Dask client or a cluster, not {kind}.")
    if not address.strip():
        raise InputError("the scheduler's address is empty.", "write it as tcp://HOST:PORT")
    try:
        from distributed import Client
    except ImportError:
        raise missing_extra("--scheduler", "dask", "dask[distributed]") from None
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(
            f"cannot reach a Dask scheduler at {address}: {error}",
            "check the address (tcp://HOST:PORT), or leave --scheduler out to count here",
        ) from None
    with client:
        yield client


def installed_version() -> str:
    """The release and a digest of its source, since two checkouts can bear the same number."""
    return f"{sys.modules['tfidf_explain'].__version__} ({_source_digest()})"


@cache
def _source_digest() -> str:
    files = sorted(Path(__file__).parents[1].rglob("*.py"), key=Path.as_posix)
    source = b"".join(file.read_bytes() for file in files).replace(b"\r\n", b"\n")
    return hashlib.sha256(source).hexdigest()[:8]


def map_on_cluster(client: Any, function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """The results in order. Dask itself runs a task again if its worker is lost."""
    ours = installed_version()

    def run(task: bytes) -> tuple[str, Any]:
        # Nested, so that it travels by value and runs whatever the worker has installed.
        try:
            from tfidf_explain.counting.cluster import installed_version
        except ImportError:
            return "an older one, or none", None
        if (theirs := installed_version()) != ours:
            return theirs, None
        job, item = pickle.loads(task)
        return ours, job(item)

    tasks = (client.submit(run, pickle.dumps((function, x)), pure=False) for x in items)
    for version, result in _results(client, tasks):
        if version != ours:
            raise InputError(
                f"a Dask worker has another version of tfidf-explain: {version}, where this is "
                f"{ours}.",
                "install this one on every worker, and start them again",
            )
        yield result


def _results(client: Any, tasks: Iterator[Any]) -> Iterator[Any]:
    """Tasks go out before any worker is there, as they are what makes an adaptive cluster grow."""
    waiting: deque[tuple[Any, Future[Any]]] = deque()
    has_had_workers, last_seen = False, time.monotonic()
    try:
        while True:
            if threads := sum(client.nthreads().values()):
                has_had_workers, last_seen = True, time.monotonic()
            room = max(3 * threads + _LEAST_AHEAD - len(waiting), 0)
            waiting.extend((task, _fetching(client, task)) for task in islice(tasks, room))
            if not waiting:
                return
            is_starting = not has_had_workers and getattr(client.cluster, "plan", None)
            if time.monotonic() - last_seen > (
                _STARTING_SECONDS if is_starting else WORKER_SECONDS
            ):
                break
            _, fetched = waiting[0]
            if wait([fetched], _POLL_SECONDS).done:
                yield fetched.result()
                waiting.popleft()
                has_had_workers, last_seen = True, time.monotonic()
    except TfidfExplainError as error:
        raise type(error)(
            f"on a Dask worker: {error.message}",
            error.hint or "every worker must see the corpus at the same path",
        ) from None
    except Exception as error:
        raise InputError(
            f"the Dask cluster could not count the corpus: {error!r}",
            "look at its logs, or leave --scheduler out to count here",
        ) from error
    finally:
        for task, _ in waiting:
            task.release()  # which ends its fetch; cancelling could end the caller's own too
    what = "lost every worker, and got no other" if has_had_workers else "got no worker"
    raise InputError(
        f"the Dask cluster {what} in {time.monotonic() - last_seen:.0f} seconds.",
        "start one, or leave --scheduler out to count here",
    )


def _fetching(client: Any, task: Any) -> Future[Any]:
    """A future that is done once the task's result is here. Dask's own is done while the result
    is still on its worker, and fetching it waits without end if that was the last and is lost."""

    async def fetch() -> Any:
        return await task

    return asyncio.run_coroutine_threadsafe(fetch(), client.loop.asyncio_loop)
