"""Frames and passes, and the objects that have a part in a frame's life."""

from __future__ import annotations

import ctypes as c
import threading
from array import array
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike

import pawl
from pawl import _callbacks as callbacks
from pawl import _commands as commands
from pawl import _convert as convert
from pawl import raw
from pawl._calls import FrameCalls, PassCalls, SurfaceCalls, TraceCalls
from pawl._convert import Data
from pawl._enums import MAX_PARTS, WHOLE, IndexType
from pawl._errors import Error, check, last_error
from pawl._handle import Handle, id_of
from pawl._readback import OCCLUSION, TIMING
from pawl._resources import as_region, located
from pawl._texels import pixels_of
from pawl._uniforms import Block
from pawl._waiting import wait

_INDEX_TYPES = {2: IndexType.INDEX_16, 4: IndexType.INDEX_32}


@contextmanager
def _closed_by(close: Callable[[], None]) -> Iterator[None]:
    """After an exception, an error from `close` would only repeat or hide it."""
    try:
        yield
    except BaseException:
        with suppress(Error):
            close()
        raise
    close()


class Frame(FrameCalls):
    """Work that takes effect whole or not at all. Its `with` block submits it, or after an exception discards it."""

    fence: pawl.Fence | None = None
    """Set by the submit."""
    _trace: Trace | None = None

    @classmethod
    def _wrap(cls, handle: int, source: Handle | None, *, owned: bool) -> Self:
        frame = super()._wrap(handle, source, owned=owned)
        frame._device._frames[handle] = frame._kept
        return frame

    def submit(self, timeout: float | None = None) -> pawl.Fence:
        """Hands the frame to the GPU, or raises the error that spoiled it.

        It waits while `frames_in_flight` frames are running; after a TimeoutError the frame is still open. A traced
        frame waits without a timeout.
        """
        try:
            fence = self._trace._submit(self) if self._trace else self._try_submit(timeout)
        except pawl.ThreadError:
            raise  # another thread is still in it
        except Error:
            self.close()
            raise
        fence._lender, self.fence = None, fence
        self._owned = False
        self._forget()
        return fence

    def close(self) -> None:
        """Ends the frame with no effect, and fails its tickets."""
        super().close()
        self._forget()

    discard = close

    def _forget(self) -> None:
        self._device._frames.pop(self._id, None)
        self._kept.clear()

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        try:
            if kind is None and self._owned:
                self.submit()
        finally:
            if self._owned:
                self.close()

    def __del__(self) -> None:
        super().__del__()
        self._forget()

    @contextmanager
    def group(self, name: str) -> Iterator[None]:
        """A group in a debugger's list, and in timings."""
        self.group_push(name)
        with _closed_by(self.group_pop):
            yield

    def read_buffer(
        self, buffer: pawl.Buffer, offset: int = 0, size: int = WHOLE, *, dtype: DTypeLike = np.uint8
    ) -> pawl.Ticket:
        """A ticket for a buffer's bytes, recorded between passes. `offset` and `size` are in bytes."""
        kind = convert.result_dtype(dtype)
        return self._read_buffer(buffer, offset, size)._holding(kind)

    def read_texture(self, source: pawl.Region | pawl.Texture) -> pawl.Ticket:
        """A ticket for texels, with the dtype and shape of their format."""
        region = as_region(source)
        return self._read_texture(region)._holding_texels(region)

    def read_timings(self) -> pawl.Ticket:
        """A ticket for the `label`, `begin_ns` and `end_ns` of each of the frame's passes."""
        return self._read_timings()._holding(TIMING)

    def read_group_timings(self) -> pawl.Ticket:
        """The same, followed by those of each group that is not inside a render pass."""
        return self._read_group_timings()._holding(TIMING)

    def read_occlusion(self) -> pawl.Ticket:
        """A ticket for each of the frame's occlusion queries: 1 if any sample passed, else 0."""
        return self._read_occlusion()._holding(OCCLUSION)


class Pass(PassCalls):
    """An open render, compute or copy pass, which its `with` block ends. A slot is a number or a name in the shader."""

    _pipeline: pawl.Pipeline | None = None
    _blocks: Mapping[int | str, tuple[int, Block]] = {}  # the pipeline's

    @classmethod
    def _wrap(cls, handle: int, source: Handle | None, *, owned: bool) -> Self:
        return super()._wrap(handle, source, owned=owned)._keeping(source)  # or its frame could be collected

    def close(self) -> None:
        """Ends the pass."""
        if self._owned:
            status = raw.pawl_pass_end(self._id)
            self._owned = status == raw.PAWL_ERROR_THREAD
            check(status)

    end = close

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        try:
            self.close()
        except Error:
            if kind is None:
                raise

    def __del__(self) -> None:
        pass  # it ends with its frame, whose submit reports that it was left open

    def split(self, count: int) -> list[Pass]:
        """Opens parts of a render pass, for threads to fill. They take effect in order. End each before the pass."""
        parts = (c.c_uint64 * min(convert.uint32(count), MAX_PARTS + 1))()
        check(raw.pawl_pass_split(self._id, len(parts), parts))
        return [Pass._wrap(part, self, owned=True) for part in parts]

    @contextmanager
    def occlusion(self) -> Iterator[int]:
        """An occlusion query over the block's draws. Gives its index in the result of `Frame.read_occlusion`."""
        index = self.occlusion_begin()
        with _closed_by(self.occlusion_end):
            yield index

    def bind_pipeline(self, pipeline: pawl.Pipeline) -> None:
        """Chooses the pipeline for the draws or dispatches that follow, and for the names of slots."""
        self._bind_pipeline(pipeline)
        self._pipeline, self._blocks = pipeline, pipeline._blocks

    def _bound_pipeline(self) -> pawl.Pipeline:
        if self._pipeline is None:
            raise ValueError("names are those of the bound pipeline, so call bind_pipeline first")
        return self._pipeline

    def _slot(self, slot: str) -> int:
        return self._bound_pipeline()._slot(slot) if isinstance(slot, str) else convert.uint32(slot)

    def set_uniforms(self, slot: int | str, data: Data | None = None, /, **members: Any) -> None:  # noqa: ANN401
        """Gives a uniform or push-constant block its bytes, or its members by name. Members left out are zeros."""
        if data is None:
            slot, block = self._blocks.get(slot) or self._bound_pipeline()._block(slot)
            data = block.pack(members)
        elif members:
            raise TypeError("give either a block's bytes or its members")
        if commands.set_uniforms(self._id, slot if isinstance(slot, int) else self._slot(slot), data):
            raise last_error()

    def set_indices(self, data: Data, type: IndexType | None = None) -> None:
        """Copies indices, and stands in for `bind_indices`. Only plain bytes need a `type`."""
        dtype = convert.as_array(data).dtype
        own = _INDEX_TYPES.get(dtype.itemsize) if dtype.kind in "iu" else None
        if type is None:
            type = own
        if type is None or type != own and dtype != np.uint8:
            raise TypeError(f"indices are uint16 or uint32, or bytes with their type, not {dtype} as {type!r}")
        self._set_indices(data, type)

    def write_texture(
        self, to: pawl.Region | pawl.Texture, texels: Data, *, row_pitch: int = 0, slice_pitch: int = 0
    ) -> None:
        """Writes an image of the region's dtype and shape, or flat data with pitches in bytes, where 0 is packed."""
        region, layout = located(to)
        pixels, _memory = pixels_of(texels, layout, convert.uint64(row_pitch), convert.uint64(slice_pitch))
        check(raw.pawl_write_texture(self._id, region, pixels))

    def write_damage(
        self, texture: pawl.Texture, image: Data, rects: Sequence[pawl.Rect | Sequence[int]], *, row_pitch: int = 0
    ) -> None:
        """Uploads only `rects` of an image that is as large as the texture's first level and layer."""
        _, layout = located(texture)
        pixels, _memory = pixels_of(image, layout and layout.one_layer(), convert.uint64(row_pitch), 0)
        numbers = array("i", [number for x, y, width, height in rects for number in (x, y, width, height)])
        packed = (raw.pawl_rect * (len(numbers) // 4)).from_buffer(numbers)
        check(raw.pawl_write_damage(self._id, id_of(texture), pixels, packed, len(packed)))


class BundlePass(Pass):
    """A pass that belongs to no frame. `finish` gives its bundle; ending it in any other way drops what it recorded."""

    _thread: int

    @classmethod
    def _wrap(cls, handle: int, source: Handle | None, *, owned: bool) -> Self:
        recording = super()._wrap(handle, source, owned=owned)
        recording._thread = threading.get_ident()
        return recording

    def finish(self) -> pawl.Bundle:
        """Ends the pass and gives its bundle, which keeps its resources alive."""
        bundle = self._bundle_end()
        self._owned = False
        return bundle

    def __del__(self) -> None:
        if self._owned and self._thread == threading.get_ident():  # no other thread may end it
            raw.pawl_pass_end(self._id)


class Surface(SurfaceCalls):
    """Something to present to."""

    def acquire(self, frame: Frame, timeout: float = 0.25) -> pawl.Texture | None:
        """Borrows the texture that `frame` will present.

        None if there is nothing to draw on in time, as while the window is minimised: handle events, and try again.
        """
        frame._keeping(self)
        texture = c.c_uint64()

        def attempt(nanoseconds: int) -> int:
            with callbacks.raising():
                return raw.pawl_surface_acquire(self._id, id_of(frame), nanoseconds, texture)

        try:
            wait(attempt, timeout)
        except TimeoutError:
            return None
        return pawl.Texture._wrap(texture.value, self, owned=False)


class Trace(TraceCalls):
    """The times of the latest frames."""

    def frame(self, label: str | None = None) -> Frame:
        """Stands in for `Device.frame`. `label` names the frame in the viewer."""
        frame = self._frame(label)
        frame._trace = self
        return frame
