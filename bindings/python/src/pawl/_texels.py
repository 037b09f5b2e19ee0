"""The dtype and shape of texels in each format."""

import re
from functools import cache
from typing import Any, NamedTuple

import numpy as np

import pawl
from pawl import raw
from pawl._calls import format_describe
from pawl._convert import Array, Data, bytes_of, instance, view_of
from pawl._enums import Format
from pawl._structs import Region

_KINDS = {"UNORM": "u", "SRGB": "u", "UINT": "u", "SNORM": "i", "SINT": "i", "FLOAT": "f"}
BYTE = np.dtype(np.uint8)


class Layout(NamedTuple):
    dtype: np.dtype[Any]
    extent: tuple[int, int, int]  # layers, rows and columns, of texels or blocks
    texel: tuple[int, ...]  # the shape of each

    @property
    def shape(self) -> tuple[int, ...]:
        return self.extent[self.extent[0] == 1 :] + self.texel

    def one_layer(self) -> "Layout":
        return Layout(self.dtype, (1, *self.extent[1:]), self.texel)


@cache
def _texel(texel_format: Format, stencil: bool) -> tuple[np.dtype[Any], tuple[int, ...], int, int]:
    """The dtype and shape of one texel or block, and its width and height."""
    info = format_describe(texel_format)
    plain = re.fullmatch(r"([RGBAD]+)(8|16|32)_([A-Z]+)(_S8)?", info.name or "")
    if stencil or info.block_size == 1 and not plain:
        return BYTE, (), 1, 1
    if plain:
        channels = len(plain[1])
        return np.dtype(f"{_KINDS[plain[3]]}{int(plain[2]) // 8}"), (channels,) * (channels > 1), 1, 1
    if info.block_width > 1:
        return BYTE, (info.block_size,), info.block_width, info.block_height
    return np.dtype(np.uint32), (), 1, 1  # channels packed in a word


def texel_layout(texel_format: Format, width: int, height: int, depth: int, stencil: bool = False) -> Layout:
    dtype, texel, block_width, block_height = _texel(texel_format, stencil)
    return Layout(dtype, (depth or 1, -(-height // block_height), -(-width // block_width)), texel)


def region_layout(region: Region) -> Layout | None:
    """None if the region has no texture, which is for the library to refuse."""
    if region.texture is None:
        return None
    texture = instance(region.texture, pawl.Texture)
    stencil = region.stencil or texture._is_stencil_view
    return texel_layout(texture.format, region.width, region.height, region.depth, stencil)


def image_size(data: Data, texel_format: Format) -> tuple[int, int]:
    """The width and height of one layer of texels, for a texture that states neither."""
    _, texel, block_width, block_height = _texel(texel_format, False)
    shape = view_of(data).shape
    if len(shape) != 2 + len(texel) or shape[2:] != texel:
        wanted = ", ".join(["height", "width", *map(str, texel)])
        raise ValueError(f"give `width` and `height`, or an image of shape ({wanted}), not {shape}")
    return shape[1] * block_width, shape[0] * block_height


def checked_texels(data: Data, layout: Layout) -> Array:
    """An image as (layers, rows, columns, ...), or flat data as it is. Anything else would be misread."""
    array = view_of(data)
    if array.ndim <= 1:
        if array.dtype in (layout.dtype, BYTE):
            return array
    elif array.dtype == layout.dtype and array.squeeze().shape == tuple(n for n in layout.shape if n != 1):
        return array.reshape(layout.extent + layout.texel)
    raise ValueError(f"the texels are {layout.dtype} of shape {layout.shape}, not {array.dtype} of shape {array.shape}")


def pixels_of(data: Data, layout: Layout | None, row_pitch: int, slice_pitch: int) -> tuple[raw.pawl_pixels, Array]:
    """Also gives the memory that it points to. An image is copied only if pitches cannot describe it."""
    array = view_of(data)
    is_exact = layout and array.shape == layout.shape and array.dtype == layout.dtype
    if is_exact and array.flags.c_contiguous and not (row_pitch or slice_pitch):
        return raw.pawl_pixels(array.ctypes.data, array.nbytes), array
    array = checked_texels(array, layout) if layout else bytes_of(data)
    if array.ndim > 1:
        if row_pitch or slice_pitch:
            raise ValueError("pitches are for flat data: an image has its strides")
        if array.size and not array.flags.c_contiguous and array[0, 0].flags.c_contiguous:
            (layers, rows), texel, row = array.shape[:2], array[0, 0, :1].nbytes, array[0, 0].nbytes
            row_pitch = array.strides[1] if rows > 1 else row
            slice_pitch = array.strides[0] if layers > 1 else rows * row_pitch
            rising = row_pitch >= row and slice_pitch >= rows * row_pitch
            if rising and row_pitch % texel == slice_pitch % row_pitch == 0:
                size = (layers - 1) * slice_pitch + (rows - 1) * row_pitch + row
                return raw.pawl_pixels(array.ctypes.data, size, row_pitch, slice_pitch), array
            row_pitch = slice_pitch = 0
    array = bytes_of(array)
    return raw.pawl_pixels(array.ctypes.data, array.size, row_pitch, slice_pitch), array
