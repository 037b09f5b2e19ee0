"""Tickets and rings: results, waited for, called back with or awaited."""

from __future__ import annotations

import ctypes as c
import threading
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, InvalidStateError
from contextlib import contextmanager, suppress
from typing import Any, Self, TypeVar, overload

import numpy as np
from numpy.typing import DTypeLike

import pawl
from pawl import _callbacks as callbacks
from pawl import _convert as convert
from pawl import _structs as structs
from pawl import _waker as waker
from pawl import raw
from pawl._calls import RingCalls, TicketCalls
from pawl._convert import Array, Data
from pawl._enums import WHOLE
from pawl._errors import check, expect_quiet, last_error, reports
from pawl._resources import as_region
from pawl._texels import BYTE, Layout, checked_texels, region_layout
from pawl._waiting import wait

TIMING = convert.dtype_of(raw.pawl_timing)
OCCLUSION = np.dtype(np.uint32)
_Out = TypeVar("_Out", bound="Data")
_T = TypeVar("_T")
_OnError = Callable[[Exception], object] | None


def _setter(set_outcome: Callable[[_T], None]) -> Callable[[_T], None]:
    """For a future, which may have been cancelled meanwhile."""

    def settle(outcome: _T) -> None:
        with suppress(InvalidStateError):
            set_outcome(outcome)

    return settle


def _room_in(array: Array) -> tuple[convert.Pointer, int]:
    return convert.pointer_to(array), array.nbytes


def _delivery(
    device: pawl.Device, take: Callable[..., _T], on_value: Callable[[_T], object], on_error: _OnError
) -> Callable[..., None]:
    """A callback that hands on what `take` makes of C's arguments, or what it raises."""

    def deliver(*arguments: object) -> None:
        try:
            value = take(*arguments)
        except Exception as error:
            if on_error:
                on_error(error)
            elif device._owned:  # whoever closes a device knows that this fails its callbacks
                raise
        else:
            on_value(value)

    return deliver


class Ticket(TicketCalls):
    """One result on its way from the GPU. End it with `read`, `await`, `then` or `cancel`."""

    _dtype: np.dtype[Any] = BYTE
    _layout: Layout | None = None  # of texels
    _key: int | None = None  # of its callback
    _on_close: Callable[[], object] | None = None  # tells the task that awaits it

    def _holding(self, dtype: np.dtype[Any]) -> Self:
        self._dtype = dtype
        return self

    def _holding_texels(self, region: pawl.Region) -> Self:
        self._layout = region_layout(region)
        return self

    def _new_array(self, size: int) -> Array:
        if self._layout:
            return np.empty(self._layout.shape, self._layout.dtype)
        if size % self._dtype.itemsize:
            raise ValueError(f"the result has {size} bytes, which is no whole number of {self._dtype}")
        return np.empty(size // self._dtype.itemsize, self._dtype)

    def _destination(self, out: Data) -> tuple[convert.Pointer, int]:
        if self._layout:
            checked_texels(out, self._layout)
        elif isinstance(out, np.ndarray) and self._dtype is not BYTE:
            if out.dtype not in (self._dtype, BYTE):
                raise TypeError(f"the result is of {self._dtype}, but `out` is of {out.dtype}")
            out = out.data  # the dtype was asked for, whatever its width
        return convert.writable(out)

    @overload
    def read(self, out: None = None, *, timeout: float | None = None, bgra: bool = False) -> Array: ...
    @overload
    def read(self, out: _Out, *, timeout: float | None = None, bgra: bool = False) -> _Out: ...
    def read(self, out: Data | None = None, *, timeout: float | None = None, bgra: bool = False) -> Data:
        """Waits for the result, and gives it in `out` or a new array. After a TimeoutError it can be read again.

        With `bgra`, 8-bit colours come in that order, whichever the texture has.
        """
        read = raw.pawl_ticket_read_bgra if bgra else raw.pawl_ticket_read
        result = out

        def attempt(nanoseconds: int) -> int:
            nonlocal result
            if out is not None:
                pointer, size = self._destination(out)
                return read(self._id, pointer, size, nanoseconds)
            # Timings and queries have no size until their frame's submit, which may come during the wait.
            while True:
                result = self._new_array(size := self.size())
                status = read(self._id, *_room_in(result), nanoseconds)
                if size or status != raw.PAWL_ERROR_ARGUMENT or last_error().rule != "ticket.capacity":
                    return status

        wait(attempt, timeout, (self._device, "the ticket's frame has not been submitted."))
        self._owned = False
        assert result is not None
        return result

    def then(self, on_result: Callable[[Any], object], on_error: _OnError = None, *, out: Data | None = None) -> None:
        """Calls back once in `Device.poll`, with `out` or a new array. With no `on_error`, the poll raises errors."""
        destination = None if out is None else self._destination(out)

        def take(status: int, source: int | None, size: int) -> Data:
            check(status)
            result = self._new_array(size) if out is None else out
            pointer, capacity = destination or _room_in(convert.view_of(result))
            if capacity < size:
                raise ValueError(f"the result has {size} bytes, but `out` has {capacity}")
            c.memmove(pointer, source or 0, size)
            return result

        def start(key: int) -> bool:
            return not raw.pawl_ticket_then(self._id, callbacks.on_result, key)

        self._key, _ = self._device._register(_delivery(self._device, take, on_result, on_error), start)

    @overload
    async def read_async(self, out: None = None) -> Array: ...
    @overload
    async def read_async(self, out: _Out) -> _Out: ...
    async def read_async(self, out: Data | None = None) -> Data:
        """As `read`, for asyncio. Cancelling it cancels the ticket, and the reverse."""
        future: Future[Data] = Future()
        self.then(_setter(future.set_result), _setter(future.set_exception), out=out)
        self._on_close = future.cancel
        with self:
            return await self._device._outcome(future)

    def __await__(self) -> Generator[Any, None, Array]:
        return self.read_async().__await__()

    def close(self) -> None:
        """Drops the result and any callback. A ring's slot returns once the GPU is done with it."""
        super().close()
        if self._key:
            self._device._pending.pop(self._key, None)
        if self._on_close:
            self._on_close()

    cancel = close

    def copy_buffer(
        self, frame: pawl.Frame, buffer: pawl.Buffer, offset: int = 0, size: int = WHOLE, *, dtype: DTypeLike = np.uint8
    ) -> None:
        """Encodes a reserved ticket as `Frame.read_buffer` would."""
        dtype = convert.result_dtype(dtype)
        self._copy_buffer(frame, buffer, offset, size)
        self._holding(dtype)

    def copy_texture(self, frame: pawl.Frame, source: pawl.Region | pawl.Texture) -> None:
        """Encodes a reserved ticket as `Frame.read_texture` would."""
        region = as_region(source)
        self._copy_texture(frame, region)
        self._holding_texels(region)

    def copy_timings(self, frame: pawl.Frame) -> None:
        """Encodes a reserved ticket as `Frame.read_timings` would."""
        self._copy_timings(frame)
        self._holding(TIMING)

    def copy_group_timings(self, frame: pawl.Frame) -> None:
        """Encodes a reserved ticket as `Frame.read_group_timings` would."""
        self._copy_group_timings(frame)
        self._holding(TIMING)

    def copy_occlusion(self, frame: pawl.Frame) -> None:
        """Encodes a reserved ticket as `Frame.read_occlusion` would."""
        self._copy_occlusion(frame)
        self._holding(OCCLUSION)


class Ring(RingCalls):
    """A fixed number of slots for tickets."""

    def try_acquire(self) -> Ticket | None:
        """Reserves a slot if one is free now."""
        ticket = c.c_uint64()
        status = raw.pawl_ring_acquire(self._id, raw.PAWL_NOW, ticket)
        if status == raw.PAWL_PENDING:
            return None
        check(status)
        return Ticket._wrap(ticket.value, self, owned=True)

    def acquire(self, timeout: float | None = None) -> Ticket:
        """Waits for a slot. Meanwhile it polls the device, since callbacks end tickets."""
        if ticket := self.try_acquire():
            return ticket
        # pawl_ring_acquire would run callbacks right after its wait, and a Ctrl-C would land in one of those.
        device, news = self._device, threading.Event()

        def attempt(nanoseconds: int) -> int:
            news.clear()
            device.poll()
            if not future.done():
                news.wait(nanoseconds / 1e9)
            return raw.PAWL_OK if future.done() else raw.PAWL_PENDING

        with self._queued() as future, waker.listening(device._key, news.set):
            future.add_done_callback(lambda _: news.set())
            wait(attempt, timeout, (device, "the ring's tickets have yet to be submitted, read or cancelled."))
            return future.result()

    async def acquire_async(self) -> Ticket:
        """As `acquire`, for asyncio. Cancelling it gives up its place in the queue."""
        if ticket := self.try_acquire():
            return ticket
        with self._queued() as future:
            return await self._device._outcome(future)

    def enqueue(self, on_ticket: Callable[[Ticket], object], on_error: _OnError = None) -> pawl.Watch:
        """Queues for a slot, and calls back as `Ticket.then` does. Waiters are served oldest first."""

        def take(status: int, ticket: int) -> Ticket:
            check(status)
            return Ticket._wrap(ticket, self, owned=True)

        deliver = _delivery(self._device, take, on_ticket, on_error)
        return self._device._watch(deliver, lambda key: raw.pawl_ring_enqueue(self._id, callbacks.on_ticket, key))

    @contextmanager
    def _queued(self) -> Iterator[Future[Ticket]]:
        future: Future[Ticket] = Future()
        try:
            with self.enqueue(_setter(future.set_result), _setter(future.set_exception)):
                yield future
        except BaseException:
            if not future.cancel() and not future.exception():
                future.result().close()  # it came too late
            raise


def pick_decode(result: Data) -> pawl.Pick | None:
    """The object that a point pick found, if any."""
    pick = raw.pawl_pick()
    pointer, size = convert.readable(result)
    reports.heard = False
    found = raw.pawl_pick_decode(pointer, size, pick)
    expect_quiet()
    return structs.pick_from_c(pick, None) if found else None
