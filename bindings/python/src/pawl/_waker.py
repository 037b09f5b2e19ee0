"""Passes on a device's news that it has callbacks to run, to the threads and event loops that wait for them."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from pawl import raw

_Listener = tuple[int, Callable[..., object], tuple[object, ...]]
_listeners: Counter[_Listener] = Counter()
_lock = threading.RLock()


def _wake(key: int) -> None:
    for device_key, notify, arguments in tuple(_listeners):
        if device_key == key:
            with suppress(RuntimeError):  # a loop that was closed while a task of it waited
                notify(*arguments)


wake = raw.pawl_waker_call_fn(_wake)


@contextmanager
def listening(key: int, notify: Callable[..., object], *arguments: object) -> Iterator[None]:
    """Equal listeners are notified once. The waker speaks once until the next poll, so listen first, then poll."""
    listener = key, notify, arguments
    with _lock:
        _listeners[listener] += 1
    try:
        yield
    finally:
        with _lock:
            _listeners[listener] -= 1
            if not _listeners[listener]:
                del _listeners[listener]
