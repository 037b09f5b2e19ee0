"""Packs values, by the names of a block's members, into the layout that reflection gives."""

import struct
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal

import numpy as np

from pawl._convert import Array
from pawl._enums import Scalar, TypeKind
from pawl._structs import MemberInfo, TypeInfo

Packer = Callable[[Any], bytes]

_KINDS = {Scalar.FLOAT: "f", Scalar.SINT: "i", Scalar.UINT: "u"}
_CODES = {"f2": "e", "f4": "f", "f8": "d", "i4": "i", "u4": "I", "i8": "q", "u8": "Q"}  # for the struct module


def _numbers_of(kind: TypeInfo) -> tuple[str, tuple[int, ...], tuple[int, ...]] | None:
    """The dtype, shape and strides of a type that holds no struct. A matrix is [row, column], however it is stored."""
    if kind.kind == TypeKind.SCALAR:
        return f"{_KINDS[kind.scalar]}{kind.size}", (), ()
    if not kind.element or not (inner := _numbers_of(kind.element)):
        return None
    dtype, shape, strides = inner
    if kind.kind == TypeKind.MATRIX and not kind.row_major:
        return dtype, (*shape, kind.count), (*strides, kind.stride)
    return dtype, (kind.count, *shape), (kind.stride, *strides)


def _cast(array: Array, dtype: np.dtype[Any], path: str) -> Array:
    if array.size and array.dtype.kind not in ("biuf" if dtype.kind == "f" else "biu"):
        raise TypeError(f"`{path}` takes {dtype}, not {array.dtype}")
    result = array.astype(dtype)
    if dtype.kind != "f" and not np.array_equal(result, array):
        raise OverflowError(f"`{path}` takes {dtype}, which a value does not fit")
    return result


def _number_packer(kind: TypeInfo, code: str, shape: tuple[int, ...], strides: tuple[int, ...], path: str) -> Packer:
    dtype, size, may_be_short = np.dtype(code), kind.size, kind.kind == TypeKind.ARRAY
    flags = np.ndarray(shape, dtype, bytes(size), 0, strides).flags
    order: Literal["C", "F", None] = (
        "C" if flags.c_contiguous else "F" if flags.f_contiguous else None
    )  # with no padding

    def pack(value: Any) -> bytes:  # noqa: ANN401 (anything that numpy takes)
        array = np.asarray(value)
        if array.shape != shape:
            if may_be_short and array.shape == (0,):
                return bytes(size)
            if not (may_be_short and array.ndim and array.shape[1:] == shape[1:] and len(array) < shape[0]):
                raise ValueError(f"`{path}` has the shape {shape}, not {array.shape}")
        if array.dtype != dtype:
            array = _cast(array, dtype, path)
        if order and array.shape == shape:
            return array.tobytes(order)
        data = bytearray(size)
        np.ndarray(array.shape, dtype, data, 0, strides)[...] = array
        return bytes(data)

    return pack


def _packer(kind: TypeInfo, path: str) -> Packer:
    """It gives exactly `kind.size` bytes."""
    if numbers := _numbers_of(kind):
        return _number_packer(kind, *numbers, path)
    if not kind.element:
        return Block(kind.members, kind.size, path).pack
    pack_element = _packer(kind.element, f"{path}[]")

    def pack(elements: Sequence[object]) -> bytes:
        if len(elements) > kind.count:
            raise ValueError(f"`{path}` has {kind.count} elements, not {len(elements)}")
        data = b"".join(pack_element(element).ljust(kind.stride, b"\0") for element in elements)
        return data.ljust(kind.size, b"\0")[: kind.size]

    return pack


class Block:
    """A struct, or a block with the members that any stage declares. Those that are not given are zeros.

    `pack` does everything, and explains what is wrong. `quick` and `zeros` are a short cut: the block is the join of
    `zeros`, in which each member's function replaces one part. A function takes a vector's numbers as its arguments.
    """

    def __init__(self, members: Iterable[MemberInfo], size: int, path: str) -> None:
        self._path, self._size = path, size
        self._places: dict[str, dict[int, Packer]] = {}  # stages may put one name at different offsets
        ordered = sorted(members, key=lambda member: member.offset)
        for member in ordered:
            self._places.setdefault(member.name, {})[member.offset] = _packer(member.type, f"{path}.{member.name}")

        self.quick: dict[str, tuple[int, Callable[..., bytes], bool]] = {}
        self.zeros: list[bytes] = []
        end = 0
        for member in ordered:
            if member.offset >= end and len(self._places[member.name]) == 1:
                self.zeros += [bytes(member.offset - end)] * (member.offset > end)
                self.quick[member.name] = len(self.zeros), *self._quick_packer(member)
                self.zeros.append(bytes(member.type.size))
                end = member.offset + member.type.size
        self.zeros += [bytes(self._size - end)] * (self._size > end)

    def _quick_packer(self, member: MemberInfo) -> tuple[Callable[..., bytes], bool]:
        kind, numbers = member.type, _numbers_of(member.type)
        if kind.kind in (TypeKind.SCALAR, TypeKind.VECTOR) and numbers and numbers[0] in _CODES:
            return struct.Struct(f"<{kind.count or 1}{_CODES[numbers[0]]}").pack, kind.kind == TypeKind.VECTOR
        return self._places[member.name][member.offset], False

    def pack(self, values: Mapping[str, object]) -> bytes:
        if not isinstance(values, Mapping):
            raise TypeError(f"`{self._path}` takes a dict of its members, not {type(values).__name__}")
        data = bytearray(self._size)
        for name, value in values.items():
            if name not in self._places:
                raise ValueError(f"`{self._path}` has no member `{name}`; it has {', '.join(self._places)}")
            for offset, pack in self._places[name].items():
                part = pack(value)
                data[offset : offset + len(part)] = part
        return bytes(data)
