"""Calls from the library into Python.

Each type of callback has one C function, which lasts for ever, and whose `user` is the key of a `Callback`. That
belongs to the object that it serves, so the collector sees through it.
"""

from __future__ import annotations

import ctypes as c
import itertools
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

import pawl
from pawl import raw
from pawl._convert import uint32
from pawl._handle import Owned


class _Thread(threading.local):
    raised: list[BaseException] | None = None


_thread = _Thread()
_keys = itertools.count(1)
_live: WeakValueDictionary[int, Callback] = WeakValueDictionary()


class Callback:
    def __init__(self, call: Callable[..., object]) -> None:
        self.call, self.key = call, next(_keys)
        _live[self.key] = self


def _run(*arguments: Any) -> None:  # noqa: ANN401 (C's arguments, the last of which is `user`)
    try:
        if callback := _live.get(arguments[-1]):
            callback.call(*arguments[:-1])
    except BaseException as exception:
        if _thread.raised is None:
            raise  # as in a finaliser, where nothing can catch it: ctypes hands it to sys.unraisablehook
        _thread.raised.append(exception)


@contextmanager
def raising() -> Iterator[None]:
    """Around a call that may run callbacks. Raises what they raised, as a group if there were several."""
    outer, raised = _thread.raised, list[BaseException]()
    try:
        _thread.raised = raised
        yield
    finally:
        _thread.raised = outer
        if raised:
            raise raised.pop() if len(raised) == 1 else BaseExceptionGroup("callbacks failed", raised)


on_lost = raw.pawl_lost_fn(_run)
on_result = raw.pawl_result_fn(_run)
on_ticket = raw.pawl_ticket_fn(_run)
_on_node = raw.pawl_node_fn(_run)
_on_measure = raw.pawl_measure_fn(lambda user, width, height: _run(width, height, user))


class Watch(Owned):
    """A callback that has not run yet. `close` cancels it, and dropping this object does not."""

    _release = staticmethod(raw.pawl_watch_cancel)
    _key: int

    def close(self) -> None:
        super().close()
        self._device._pending.pop(self._key, None)

    def __del__(self) -> None:
        pass


@dataclass(frozen=True, slots=True)
class NodeContext:
    """What a node's callback records with. All of it is on loan until the callback returns."""

    pass_: pawl.Pass
    """Open, and ended by the graph."""
    parameters: Any
    """What was given to `Graph.encode`."""
    reads: list[Any]
    """The Buffer or Texture for each of the node's `reads`."""
    writes: list[Any]
    """Likewise."""


NodeFn: TypeAlias = Callable[[NodeContext], object]
MeasureFn: TypeAlias = Callable[[], tuple[int, int]]


def _bound(graph: pawl.Graph, entries: Any) -> list[Any]:  # noqa: ANN401 (an array of pawl_bound)
    found: list[Any] = []
    for index, entry in enumerate(entries):
        if handle := entry.buffer or entry.texture:
            kind = pawl.Buffer if entry.buffer else pawl.Texture
            found += [*[None] * (index - len(found)), kind._wrap(handle, graph, owned=False)]
    return found


def node_fn(record: NodeFn, keep: list[object]) -> tuple[object, int]:
    def call(pointer: c._Pointer[raw.pawl_node_context]) -> None:
        node = pointer[0]
        graph, parameters = c.cast(node.parameters, c.py_object).value
        encoder = pawl.Pass._wrap(node.pass_, graph, owned=False)
        record(NodeContext(encoder, parameters, _bound(graph, node.reads), _bound(graph, node.writes)))

    keep.append(callback := Callback(call))
    return _on_node, callback.key


def measure_fn(measure: MeasureFn, keep: list[object]) -> tuple[object, int]:
    def call(width: c._Pointer[c.c_uint32], height: c._Pointer[c.c_uint32]) -> None:
        width[0], height[0] = map(uint32, measure())

    keep.append(callback := Callback(call))
    return _on_measure, callback.key
