"""Makes Ctrl-C end the process promptly, whatever its threads are doing."""

from __future__ import annotations

import os
import signal
import socket
import threading
import time
from contextlib import suppress

from tfidf_explain.report.files import TEMPORARY

INTERRUPTED = 130
_GRACE_SECONDS = 0.3


def end_promptly_on_interrupt() -> None:
    """Python acts on a signal only between calls into C, and then waits for every thread. So
    another thread hears of it at once, allows a moment for unwinding, and ends the process."""
    hearing, telling = socket.socketpair()  # on Windows, only a socket can be told
    telling.setblocking(False)
    signal.set_wakeup_fd(telling.detach(), warn_on_full_buffer=False)

    def watch() -> None:
        if bytes([signal.SIGINT]) not in iter(lambda: hearing.recv(1), b""):
            return
        time.sleep(_GRACE_SECONDS)
        for path in list(TEMPORARY):
            with suppress(OSError):
                path.unlink()
        os._exit(INTERRUPTED)

    threading.Thread(target=watch, daemon=True).start()
