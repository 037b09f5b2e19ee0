"""Buffers and textures."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

import numpy as np
from numpy.typing import DTypeLike

from pawl import raw
from pawl._calls import BufferCalls, TextureCalls
from pawl._convert import Array, instance, result_dtype
from pawl._enums import WHOLE, Format
from pawl._structs import Region, region_to_c
from pawl._texels import Layout, region_layout


class Buffer(BufferCalls):
    """Bytes on the GPU."""

    _memory: Array | None = None  # of one that can be mapped

    def map(
        self, offset: int = 0, size: int = WHOLE, *, dtype: DTypeLike = np.uint8, timeout: float | None = None
    ) -> Array:
        """Waits for the submitted work that uses the buffer, and gives its own bytes, to use until `unmap`."""
        dtype = result_dtype(dtype)
        self._map(offset, size, timeout)
        assert self._memory is not None
        try:
            return self._memory[offset:][: min(size, self._memory.size)].view(dtype)
        except BaseException:
            self.unmap()
            raise

    @contextmanager
    def mapped(
        self, offset: int = 0, size: int = WHOLE, *, dtype: DTypeLike = np.uint8, timeout: float | None = None
    ) -> Iterator[Array]:
        """As `map`, for a block. The array is read-only after it."""
        array = self.map(offset, size, dtype=dtype, timeout=timeout)
        try:
            yield array
        finally:
            array.flags.writeable = False
            if self._owned and self._device._owned:
                self.unmap()

    def close(self) -> None:
        self._leave_to_frames()
        super().close()

    def __del__(self) -> None:
        self._leave_to_frames()
        super().__del__()
        if self._memory is not None and self._device._closing:  # on another thread, and the GPU may not have finished
            self._device._kept.append(self._memory)

    def _leave_to_frames(self) -> None:
        """Destroying a buffer over host memory would spoil the open frames that use it, so the last of them does it."""
        if self._owned and self._memory is not None and (frames := tuple(self._device._frames.values())):
            heir = Buffer._wrap(self._id, self, owned=True)._keeping(self._memory)
            self._owned = False
            for kept in frames:
                kept.append(heir)


class Texture(TextureCalls):
    """Texels on the GPU, or a view of some."""

    @cached_property
    def format(self) -> Format:
        return self.describe().format

    def whole(self, level: int = 0) -> Region:
        """All of one level, with every slice or layer."""
        region = self._whole(level)
        region.texture = self
        return region

    @cached_property
    def _is_stencil_view(self) -> bool:
        return bool(raw.pawl_whole(self._id, 0).stencil)

    @cached_property
    def _first_level(self) -> tuple[raw.pawl_region, Layout | None]:
        return located(self.whole())


def as_region(place: Region | Texture) -> Region:
    return place if isinstance(place, Region) else instance(place, Texture).whole()


def located(place: Region | Texture) -> tuple[raw.pawl_region, Layout | None]:
    """The region for the library, and the layout of its texels."""
    if isinstance(place, Region):
        return region_to_c(place, []), region_layout(place)
    return instance(place, Texture)._first_level
