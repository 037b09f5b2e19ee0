"""The library's errors, as exceptions."""

import ctypes as c
import logging
import threading
from typing import Any

from pawl import raw
from pawl._convert import string
from pawl._enums import Status

__all__ = [
    "ArgumentError",
    "DriverError",
    "Error",
    "LostError",
    "OutOfMemoryError",
    "StateError",
    "ThreadError",
    "UnsupportedError",
]


class Error(Exception):
    """A call that pawl refused, or that failed. `rule` is a stable name, such as "draw.missing-binding"."""

    def __init__(self, message: str, status: Status, rule: str) -> None:
        super().__init__(message, status, rule)
        self.message, self.status, self.rule = message, status, rule

    def __str__(self) -> str:
        return f"{self.message} [{self.rule}]"


class ArgumentError(Error, ValueError):
    """A value is wrong, or belongs to another device."""


class StateError(Error):
    """An object has been closed, or calls came in the wrong order."""


class ThreadError(Error):
    """The pass belongs to another thread."""


class UnsupportedError(Error):
    """Beyond this device's features or limits."""


class OutOfMemoryError(Error):
    """The heap or the GPU has no room."""


class DriverError(Error):
    """The driver or the system failed a valid request."""


class LostError(Error):
    """The device is lost."""


_CLASSES: dict[Status, type[Error]] = {
    Status.ERROR_ARGUMENT: ArgumentError,
    Status.ERROR_STATE: StateError,
    Status.ERROR_THREAD: ThreadError,
    Status.ERROR_UNSUPPORTED: UnsupportedError,
    Status.ERROR_MEMORY: OutOfMemoryError,
    Status.ERROR_DRIVER: DriverError,
    Status.ERROR_LOST: LostError,
}


class _Reports(threading.local):
    heard = False
    """Set by each error. It is how a call that has no status is seen to fail."""


reports = _Reports()
_exiting = threading.Event()


def last_error() -> Error:
    """The exception for the call that has just failed on this thread."""
    error = raw.pawl_last_error()
    if _exiting.is_set() and threading.current_thread().daemon:
        raise SystemExit  # its device was closed under it, and this ends the thread without a traceback
    status = Status(error.status)
    return _CLASSES.get(status, Error)(string(error.message), status, string(error.rule))


def check(status: int) -> None:
    if status:
        raise last_error()


def made(handle: int) -> int:
    if not handle:
        raise last_error()
    return handle


def expect_quiet() -> None:
    if reports.heard:
        raise last_error()


def _hear(error: "c._Pointer[Any]", _user: int | None) -> None:
    # What `debug_shaders` finds comes when a frame completes, and so belongs to no call.
    if error[0].rule.startswith(b"debug."):
        logging.getLogger("pawl").warning("%s [%s]", string(error[0].message), string(error[0].rule))
    else:
        reports.heard = True


def begin_exit() -> None:
    _exiting.set()


def stop_hearing() -> None:
    raw.pawl_set_process_error_handler(raw.pawl_error_handler())


_handler = raw.pawl_error_handler(raw.pawl_error_handler_call_fn(_hear))
raw.pawl_set_process_error_handler(_handler)
