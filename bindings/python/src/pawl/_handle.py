"""What all objects share: an id, a device, and an end."""

from __future__ import annotations

import _thread
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from queue import SimpleQueue
from typing import ClassVar, NoReturn, Self

import pawl
from pawl import raw
from pawl._errors import check

_NO_LOCK = nullcontext()


class Handle:
    """An object of pawl's. It keeps its device alive, and one that is borrowed keeps its lender alive too."""

    _id: int
    _device: pawl.Device
    _lender: Handle | None
    _kept: list[object]  # what the library may use for as long as this lasts
    _owned = False

    def __init__(self) -> None:
        raise TypeError(f"a {type(self).__name__} comes from a method of a Device or of its objects")

    @classmethod
    def _wrap(cls, handle: int, source: Handle | None, *, owned: bool) -> Self:
        """`source` is the object whose method gave the handle."""
        self = object.__new__(cls)
        self._id, self._kept = handle, []
        self._device, self._lender, self._owned = device_of(source), None if owned else source, owned
        return self

    def _keeping(self, things: object) -> Self:
        self._kept.append(things)
        return self

    @property
    def id(self) -> int:
        """The handle, for `pawl.raw`."""
        return self._id

    @property
    def device(self) -> pawl.Device:
        return self._device

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Handle) and self._id == other._id

    def __hash__(self) -> int:
        return hash(self._id)

    def __repr__(self) -> str:
        return f"<pawl.{type(self).__name__} {self._id:#x}>"

    def __deepcopy__(self, memo: object) -> Self:
        return self  # so that descriptions can be copied

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"a {type(self).__name__} cannot be copied or pickled")


class Owned(Handle):
    """An object that ends at `close`, at the end of its `with` block, or else when it is collected."""

    _release: ClassVar[Callable[[int], int]]
    _lends: ClassVar = False  # some of its methods use `_lending`

    def close(self) -> None:
        """Ends the object. This does nothing to one that has ended, or that is borrowed."""
        if self._owned and not self.device._inherited:
            with self.device._loans if self._lends else _NO_LOCK:
                check(type(self)._release(self._id))
            self._owned = False

    @contextmanager
    def _lending(self) -> Iterator[None]:
        """Keeps other threads from freeing the library's memory while this one reads it."""
        with self.device._loans:
            if self.device._closing not in (None, _thread.get_ident()):
                check(raw.pawl_report(b"describe", 0, b"handle.ended", b"another thread is closing the device."))
            yield

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self.close()

    def __del__(self) -> None:
        # The collector may run where pawl takes no calls, such as in the waker. Another thread then makes this one.
        if self._owned and not self.device._inherited and type(self)._release(self._id):
            _refused.put(self)
            _start_retrying()


_refused: SimpleQueue[Owned] = SimpleQueue()
_retrying = _thread.allocate_lock()


def _start_retrying() -> None:
    if not _refused.empty() and _retrying.acquire(blocking=False):
        _thread.start_new_thread(_retry, ())  # threading takes locks, which a finaliser must not


def _retry() -> None:
    """It does not linger, or waits would take it for a thread that could end them."""
    while not _refused.empty():
        refused = _refused.get()
        type(refused)._release(refused._id)
        refused._owned = False
        del refused
    _retrying.release()
    _start_retrying()


def device_of(handle: Handle | None) -> pawl.Device:
    assert handle is not None, "only a method can give a handle"
    return handle.device


def id_of(handle: Handle) -> int:
    if not isinstance(handle, Handle):
        raise TypeError(f"expected an object of pawl's, not {type(handle).__name__}")
    return handle._id
