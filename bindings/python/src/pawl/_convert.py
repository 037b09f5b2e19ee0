"""Python's values as C's. ctypes alone would wrap an integer that is out of range, and cut text at a NUL."""

import ctypes as c
import dataclasses
import operator
import os
from collections.abc import Callable, Mapping, Sequence
from enum import IntEnum
from typing import TYPE_CHECKING, Any, Self, SupportsIndex, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from _typeshed import DataclassInstance
    from typing_extensions import Buffer

Array: TypeAlias = NDArray[Any]
Data: TypeAlias = "Buffer | Array"
"""Anything with the buffer protocol."""
StrPath: TypeAlias = str | os.PathLike[str]
_Text = TypeVar("_Text", bound=StrPath)
_Desc = TypeVar("_Desc", bound="DataclassInstance")

SMALL = 4096  # Copying so many bytes is quicker than asking for their address.

wide: Callable[[int], object] = c.c_void_p.from_param
"""A 64-bit argument. pawl.json is for systems whose pointers are that wide, and this is the quickest way to one."""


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


def text(value: StrPath) -> bytes:
    encoded = os.fspath(value).encode(errors="surrogateescape")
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


def bytes_of(data: Data) -> Array:
    """The bytes in C order. They are the object's own, unless it is not contiguous."""
    if not isinstance(data, np.ndarray):
        view = memoryview(data)
        return np.frombuffer(view if view.c_contiguous else view.tobytes(), np.uint8)
    return np.ascontiguousarray(data).reshape(-1).view(np.uint8)


def writable_bytes_of(data: Data) -> Array:
    view = memoryview(data)  # type: ignore[arg-type, unused-ignore]
    if view.readonly or not view.c_contiguous:
        raise ValueError("memory that pawl writes must be writable and C-contiguous")
    return bytes_of(data)


def pointer_to(memory: Array) -> c.c_void_p:
    """It keeps the array alive."""
    return memory.ctypes.data_as(c.c_void_p)


def readable(data: Data) -> tuple[bytes | c.c_void_p, int]:
    """A pointer that keeps the bytes alive, and their number."""
    if data.__class__ is np.ndarray and (size := data.nbytes) <= SMALL:
        return data.tobytes(), size
    if isinstance(data, bytes):
        return data, len(data)
    memory = bytes_of(data)
    return pointer_to(memory), memory.size


def writable(data: Data) -> tuple[c.c_void_p, int]:
    memory = writable_bytes_of(data)
    return pointer_to(memory), memory.size


def address(memory: tuple[bytes | c.c_void_p, int], stated: int, keep: list[object]) -> tuple[int | None, int]:
    """For a struct's pointer and size. `stated` is the size that the program gave beside the memory, or 0."""
    pointer, size = memory
    if stated not in (0, size):
        raise ValueError(f"the size is {stated}, but the memory has {size} bytes")
    keep.append(pointer)
    return (c.cast(c.c_char_p(pointer), c.c_void_p) if isinstance(pointer, bytes) else pointer).value, size


def dtype_of(struct: type[c.Structure]) -> np.dtype[np.void]:
    fields = {field[0]: field[1] for field in struct._fields_ if field[0] != "reserved"}
    formats = [f"S{c.sizeof(kind)}" if kind._type_ is c.c_char else kind for kind in fields.values()]  # type: ignore[union-attr]
    offsets = [getattr(struct, name).offset for name in fields]
    return np.dtype({"names": list(fields), "formats": formats, "offsets": offsets, "itemsize": c.sizeof(struct)})
