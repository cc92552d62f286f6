"""Shows progress on a terminal's stderr, once the work has taken a second."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_QUIET_SECONDS = 1.0
_REFRESH_SECONDS = 0.1


@contextmanager
def showing_progress() -> Iterator[Callable[[str, float], None]]:
    """Gives the function to call with a task's name and the share of it that is done."""
    state = ("Reading", 0.0)
    finished = threading.Event()

    def report(task: str, done: float) -> None:
        nonlocal state
        state = (task, done)

    def show() -> None:
        if finished.wait(_QUIET_SECONDS):
            return
        from rich.console import Console
        from rich.progress import Progress

        display = Progress(
            console=Console(stderr=True),
            transient=True,
            auto_refresh=False,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        with display:
            display.console.show_cursor()  # Ctrl-C may leave no time to bring it back
            line = display.add_task("", total=1)
            while not finished.is_set():
                display.update(line, description=state[0], completed=state[1], refresh=True)
                finished.wait(_REFRESH_SECONDS)

    if not sys.stderr.isatty():
        yield report
        return
    thread = threading.Thread(target=show, daemon=True)
    thread.start()
    try:
        yield report
    finally:
        finished.set()
        thread.join()
