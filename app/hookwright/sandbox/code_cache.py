"""Keeps the compiled code of recent scripts. Their results are never kept."""

import threading
from collections import OrderedDict
from collections.abc import Callable

_MOST_SCRIPTS = 64


class CodeCache:
    def __init__(self) -> None:
        self._recent: OrderedDict[str, bytes | None] = OrderedDict()
        self._lock = threading.Lock()

    def code_for(self, source: str, compile_ahead: Callable[[], bytes]) -> bytes:
        """Empty the first time, since a script that is being typed runs only once."""
        with self._lock:
            is_new = source not in self._recent
            code = self._recent.setdefault(source, None)
            self._recent.move_to_end(source)
            if len(self._recent) > _MOST_SCRIPTS:
                self._recent.popitem(last=False)
        if code is None and not is_new:
            code = compile_ahead()
            with self._lock:
                if source in self._recent:
                    self._recent[source] = code
        return code or b""
