"""Devices."""

from __future__ import annotations

import asyncio
import atexit
import ctypes as c
import dataclasses
import itertools
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack
from typing import Any, TypeVar, Unpack
from weakref import WeakSet

import numpy as np

import pawl
from pawl import _callbacks as callbacks
from pawl import _convert as convert
from pawl import _errors as errors
from pawl import _structs as structs
from pawl import _waker as waker
from pawl import raw
from pawl._calls import DeviceCalls
from pawl._enums import Backend, BufferUsage, Format, LostReason, TextureKind
from pawl._texels import checked_texels, image_size, texel_layout

_T = TypeVar("_T")
_MAPPED = int(BufferUsage.MAP_READ | BufferUsage.MAP_WRITE)
_keys = itertools.count(1)
_open: WeakSet[Device] = WeakSet()


def list_adapters(backend: Backend = Backend.AUTO) -> list[pawl.Adapter]:
    """Each back end's adapters, in the order that `Device` prefers them."""
    count = c.c_uint32()
    errors.check(raw.pawl_adapter_list(convert.uint32(convert.member(backend, Backend)), None, 0, count))
    adapters = (raw.pawl_adapter * count.value)()
    errors.check(raw.pawl_adapter_list(backend, adapters, len(adapters), count))
    return [structs.adapter_from_c(adapter, None) for adapter in adapters[: count.value]]


class Device(DeviceCalls):
    """A connection to one GPU, which any thread may use. The keywords are the fields of DeviceDesc."""

    _closing: int | None = None  # the thread that is closing it
    _inherited = False  # through a fork, so it is the parent's to close

    def __init__(self, desc: pawl.DeviceDesc | None = None, /, **fields: Unpack[pawl.DeviceDescFields]) -> None:
        self._key, self._kept, self._loans = next(_keys), [], threading.RLock()
        self._pending: dict[int, callbacks.Callback] = {}  # callbacks that have yet to run
        self._frames: dict[int, list[object]] = {}  # what each open frame keeps alive

        keep: list[object] = []
        struct = structs.device_desc_to_c(convert.merged(pawl.DeviceDesc, desc, fields), keep)
        struct.shared, struct.waker = True, raw.pawl_waker(waker.wake, self._key)
        self._id = errors.made(raw.pawl_device_create(struct))
        self._owned = True
        _open.add(self)

    @property
    def device(self) -> Device:
        return self

    def close(self) -> None:
        """Ends the device and all of its objects. Tickets and waiters fail, and observers of loss are told."""
        with self._loans:
            if not self._owned:
                return
            self._owned, self._closing = False, threading.get_ident()
        with callbacks.raising():
            try:
                self._owned = bool(raw.pawl_device_destroy(self._id))
            finally:
                self._closing = None
            if self._owned:
                raise errors.last_error()

    def create_buffer(
        self, desc: pawl.BufferDesc | None = None, /, **fields: Unpack[pawl.BufferDescFields]
    ) -> pawl.Buffer:
        """Makes a buffer. The keywords are the fields of BufferDesc; `data` or `host` implies the size."""
        desc = convert.merged(pawl.BufferDesc, desc, fields)
        # An array cannot be taken back at an unmap. So a buffer that can be mapped lies in memory that numpy owns.
        if desc.host is None and int(convert.member(desc.usage, BufferUsage)) & _MAPPED:
            data = desc.data
            host = np.zeros(convert.uint64(desc.size), np.uint8) if data is None else convert.bytes_of(data).copy()
            desc = dataclasses.replace(desc, data=None, host=host)
        memory = None if desc.host is None else convert.writable_bytes_of(desc.host)
        buffer = self._create_buffer(desc)
        buffer._memory = memory
        return buffer

    def create_texture(
        self, desc: pawl.TextureDesc | None = None, /, **fields: Unpack[pawl.TextureDescFields]
    ) -> pawl.Texture:
        """Makes a texture. The keywords are the fields of TextureDesc; a 2D image as `data` implies the size."""
        desc = convert.merged(pawl.TextureDesc, desc, fields)
        if desc.data is not None:
            data, texel_format = desc.data, desc.format or Format.RGBA8_UNORM
            if not (desc.width or desc.height):
                width, height = image_size(data, texel_format)
                desc = dataclasses.replace(desc, width=width, height=height)
            depth = desc.depth or (6 if desc.kind in (TextureKind.CUBE, TextureKind.CUBE_ARRAY) else 1)
            checked_texels(data, texel_layout(texel_format, desc.width, desc.height, depth))
        return self._create_texture(desc)

    def create_pipeline(
        self, desc: pawl.PipelineDesc | None = None, /, **fields: Unpack[pawl.PipelineDescFields]
    ) -> pawl.Pipeline:
        """Makes a pipeline, checked against its shaders. The keywords are the fields of PipelineDesc."""
        desc = convert.merged(pawl.PipelineDesc, desc, fields)
        pipeline = self._create_pipeline(desc)
        pipeline._reflect(shader for shader in (desc.compute, desc.vertex, desc.fragment) if shader)
        return pipeline

    def create_surface(
        self, desc: pawl.SurfaceDesc | None = None, /, **fields: Unpack[pawl.SurfaceDescFields]
    ) -> pawl.Surface:
        """Makes a surface. The keywords are the fields of SurfaceDesc. A window's pointers are ints, and unchecked."""
        with callbacks.raising():
            return self._create_surface(desc, **fields)

    def bundle(
        self, desc: pawl.BundleDesc | None = None, /, **fields: Unpack[pawl.BundleDescFields]
    ) -> pawl.BundlePass:
        """Opens a pass that records a bundle. The keywords are the fields of BundleDesc."""
        plain = self._bundle(desc, **fields)
        return pawl.BundlePass._wrap(plain._id, self, owned=True)

    def poll(self) -> None:
        """Runs the callbacks that are due, and then raises what they raised."""
        with callbacks.raising():
            errors.check(raw.pawl_device_poll(self._id))

    def on_lost(self, observer: Callable[[LostReason, str], object]) -> pawl.Watch:
        """Calls back once, with the reason and a message, when the device is lost or closed."""

        def call(reason: int, message: bytes) -> None:
            observer(LostReason(reason), convert.string(message))

        with callbacks.raising():
            return self._watch(call, lambda key: raw.pawl_device_on_lost(self._id, callbacks.on_lost, key))

    def _register(self, call: Callable[..., object], start: Callable[[int], _T]) -> tuple[int, _T]:
        """Keeps a callback alive until it has run. `start` hands its key to the library, and is false if that fails."""
        pending = self._pending

        def once(*arguments: Any) -> None:  # noqa: ANN401 (C's arguments)
            pending.pop(key, None)
            call(*arguments)

        callback = callbacks.Callback(once)
        key = callback.key
        pending[key] = callback
        if not (started := start(key)):
            del pending[key]
            raise errors.last_error()
        return key, started

    def _watch(self, call: Callable[..., object], start: Callable[[int], int]) -> pawl.Watch:
        key, handle = self._register(call, start)
        watch = pawl.Watch._wrap(handle, self, owned=True)
        watch._key = key
        return watch

    async def _outcome(self, future: Future[_T]) -> _T:
        """Has the running loop poll whenever callbacks are due, until one has settled `future`."""
        loop = asyncio.get_running_loop()
        with waker.listening(self._key, loop.call_soon_threadsafe, self._poll_if_open):
            loop.call_soon(self._poll_if_open)
            return await asyncio.wrap_future(future)

    def _poll_if_open(self) -> None:
        if self._owned:
            self.poll()


@atexit.register
def _close_all() -> None:
    """A thread of pawl's must not call into an interpreter that is shutting down."""
    errors.begin_exit()
    with ExitStack() as stack:
        stack.callback(errors.stop_hearing)
        for device in list(_open):
            stack.callback(device.close)


def _disown_all() -> None:
    """A forked child has none of pawl's threads, so to destroy anything could wait for ever."""
    for device in _open:
        device._owned, device._inherited, device._loans = False, True, threading.RLock()


os.register_at_fork(after_in_child=_disown_all)
