"""Python's values as C's. ctypes alone would wrap an integer that is out of range, and cut text at a NUL."""

from __future__ import annotations

import ctypes as c
import dataclasses
import operator
import os
from collections.abc import Callable, Mapping, Sequence
from enum import Enum, IntEnum
from typing import TYPE_CHECKING, Any, Self, SupportsIndex, TypeAlias, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

if TYPE_CHECKING:
    from _typeshed import DataclassInstance
    from typing_extensions import Buffer

Array: TypeAlias = NDArray[Any]
Data: TypeAlias = "Buffer | Array"
"""Anything with the buffer protocol."""
StrPath: TypeAlias = str | os.PathLike[str]
Pointer: TypeAlias = "c.c_void_p | c.Array[c.c_char]"
_T = TypeVar("_T")
_Text = TypeVar("_Text", bound=StrPath)
_Desc = TypeVar("_Desc", bound="DataclassInstance")

_NUMPY_TYPES = np.ndarray, np.generic
_from_buffer: Callable[..., c.Array[c.c_char]] = (c.c_char * 0).from_buffer


class OpenEnum(IntEnum):
    """An enum that a later library may have more values of."""

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        if not isinstance(value, int):
            return None
        member = int.__new__(cls, value)
        member._name_, member._value_ = f"UNKNOWN_{value}", value
        return member


def _ranged(name: str, lowest: int, end: int) -> Callable[[SupportsIndex], int]:
    def checked(value: SupportsIndex) -> int:
        number = operator.index(value)
        if lowest <= number < end:
            return number
        raise OverflowError(f"{number} does not fit a {name}")

    return checked


int32 = _ranged("32-bit integer", -(1 << 31), 1 << 31)
uint8 = _ranged("byte", 0, 1 << 8)
uint32 = _ranged("32-bit unsigned integer", 0, 1 << 32)
uint64 = _ranged("64-bit unsigned integer", 0, 1 << 64)


def instance(value: object, kind: type[_T]) -> _T:
    if not isinstance(value, kind):
        raise TypeError(f"expected a {kind.__name__}, not {type(value).__name__}")
    return value


def member(value: int, kind: type[int]) -> int:
    """A plain number will do. Another enum's member would mean something else here, and C cannot tell."""
    is_number = value.__class__ is kind or isinstance(value, int | np.integer) and not isinstance(value, Enum)
    return value if is_number else instance(value, kind)


def text(value: StrPath) -> bytes:
    encoded = str.encode(os.fspath(value), errors="surrogateescape")
    if b"\0" in encoded:
        raise ValueError("text cannot hold a NUL character")
    return encoded


def texts(values: Sequence[_Text], name: str) -> Sequence[_Text]:
    if isinstance(values, str):
        raise TypeError(f"`{name}` takes a list of strings, not one string")
    return values


def string(value: bytes | None) -> str:
    return (value or b"").decode(errors="replace")


def array(kind: Any, items: Sequence[object], length: int | None, name: str) -> Any:  # noqa: ANN401 (an array of `kind`)
    if length is not None and len(items) > length:
        raise ValueError(f"`{name}` has {len(items)} elements, and there is room for {length}")
    return (kind * (length or len(items)))(*items)


def trimmed(items: Sequence[Any]) -> list[Any]:
    """Without the zeroed elements at the end, which are empty slots."""
    kept = list(items)
    while kept and not (kept[-1] if isinstance(kept[-1], int) else any(bytes(kept[-1]))):
        kept.pop()
    return kept


def merged(kind: type[_Desc], desc: _Desc | None, fields: Mapping[str, Any]) -> _Desc:
    """A description with some of its fields replaced."""
    if desc is None:
        return kind(**fields)
    if not isinstance(desc, kind):
        raise TypeError(f"expected a {kind.__name__} or keywords, not {type(desc).__name__}")
    return dataclasses.replace(desc, **fields) if fields else desc


def view_of(data: Data) -> Array:
    """The object's own memory."""
    try:
        return np.asarray(data if isinstance(data, _NUMPY_TYPES) else memoryview(data))
    except TypeError:
        raise TypeError(f"expected a numpy array or bytes, not {type(data).__name__}") from None


def as_array(data: Data) -> Array:
    """The same, if a shader is likely to want it."""
    array = view_of(data)
    if array.dtype.hasobject or array.dtype.kind == "U":
        raise TypeError(f"expected numbers, not an array of {array.dtype}")
    if array.dtype.itemsize == 8 and array.dtype.kind in "fi" and isinstance(data, _NUMPY_TYPES):
        raise TypeError(
            f"{array.dtype.name} is numpy's default, but shaders use 32 bits: convert the array with `astype`, "
            "or if the shader does use 64, give `array.data`"
        )
    return array


def bytes_of(data: Data) -> Array:
    """The bytes in C order and the machine's byte order. They are the object's own if it has them so."""
    array = as_array(data)
    if not array.dtype.isnative:
        array = array.astype(array.dtype.newbyteorder("="))
    return np.ascontiguousarray(array).reshape(-1).view(np.uint8)


def writable_bytes_of(data: Data) -> Array:
    array = as_array(data)
    if not (array.flags.writeable and array.flags.c_contiguous and array.dtype.isnative):
        raise ValueError("memory that pawl writes must be writable, C-contiguous and in the machine's byte order")
    return array.reshape(-1).view(np.uint8)


def result_dtype(dtype: DTypeLike) -> np.dtype[Any]:
    found = np.dtype(dtype)
    if found.hasobject or not found.itemsize or not found.isnative:
        raise TypeError(f"the GPU's bytes cannot be of {found}")
    return found


def pointer_to(memory: Array) -> Pointer:
    """To a C-contiguous array, which it keeps alive."""
    if memory.flags.writeable and memory.size:
        return _from_buffer(memory)  # much quicker
    return memory.ctypes.data_as(c.c_void_p)


def readable(data: Data) -> tuple[bytes | Pointer, int]:
    """A pointer that keeps the bytes alive, and their number."""
    if isinstance(data, bytes):
        return data, len(data)
    memory = bytes_of(data)
    return pointer_to(memory), memory.size


def writable(data: Data) -> tuple[Pointer, int]:
    memory = writable_bytes_of(data)
    return pointer_to(memory), memory.size


def address(memory: tuple[bytes | Pointer, int], stated: int, keep: list[object]) -> tuple[int | None, int]:
    """For a struct's pointer and size. `stated` is the size that the program gave beside the memory, or 0."""
    pointer, size = memory
    if stated not in (0, size):
        raise ValueError(f"the size is {stated}, but the memory has {size} bytes")
    keep.append(pointer)
    if isinstance(pointer, c.Array):
        return c.addressof(pointer), size  # a cast would make a cycle, which holds the memory until a collection
    return (c.cast(c.c_char_p(pointer), c.c_void_p) if isinstance(pointer, bytes) else pointer).value, size


def dtype_of(struct: type[c.Structure]) -> np.dtype[np.void]:
    fields = {field[0]: field[1] for field in struct._fields_ if field[0] != "reserved"}
    formats = [f"S{c.sizeof(kind)}" if kind._type_ is c.c_char else kind for kind in fields.values()]  # type: ignore[union-attr]
    offsets = [getattr(struct, name).offset for name in fields]
    return np.dtype({"names": list(fields), "formats": formats, "offsets": offsets, "itemsize": c.sizeof(struct)})
