"""A bounded store of results that would be slow to work out again."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, TypeVar

T = TypeVar("T")


class Memo:
    """The `size` results that were last used. Threads may share it."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._results: dict[Hashable, Any] = {}
        self._lock = Lock()

    def get(self, key: Hashable) -> Any:
        """The result kept under this key, or None."""
        with self._lock:
            if key in self._results:
                self._results[key] = self._results.pop(key)
            return self._results.get(key)

    def put(self, key: Hashable, result: object) -> None:
        """Keeps a result, in place of the one longest unused if there is no room."""
        with self._lock:
            self._results[key] = result
            if len(self._results) > self._size:
                del self._results[next(iter(self._results))]

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        """The result kept under this key, which is computed if there is none."""
        result: T | None = self.get(key)
        if result is None:
            self.put(key, result := compute())
        return result


NO_MEMO = Memo(0)
