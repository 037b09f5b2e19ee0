"""Packs values, by the names of a block's members, into the layout that reflection gives."""

import struct
from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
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
    # The order in which it has no padding.
    order: Literal["C", "F", None] = "C" if flags.c_contiguous else "F" if flags.f_contiguous else None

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


def _quickened(pack: Packer, kind: TypeInfo, code: str) -> Packer:
    """For a few numbers, the struct module is much quicker than numpy. What it refuses, `pack` takes or explains."""
    pack_numbers, is_scalar = struct.Struct(f"<{kind.count or 1}{code}").pack, kind.kind == TypeKind.SCALAR

    def quick(value: Any) -> bytes:  # noqa: ANN401
        try:
            if is_scalar:
                return pack_numbers(value)
            return pack_numbers(*value.tolist()) if value.__class__ is np.ndarray else pack_numbers(*value)
        except (struct.error, OverflowError, TypeError):
            return pack(value)

    return quick


def _packer(kind: TypeInfo, path: str) -> Packer:
    """It gives exactly `kind.size` bytes."""
    if numbers := _numbers_of(kind):
        packer, code = _number_packer(kind, *numbers, path), _CODES.get(numbers[0])
        return _quickened(packer, kind, code) if code and kind.kind in (TypeKind.SCALAR, TypeKind.VECTOR) else packer
    if not kind.element:
        return Block(kind.members, kind.size, path).pack
    pack_element = _packer(kind.element, f"{path}[]")

    def pack(elements: Sequence[object]) -> bytes:
        if isinstance(elements, Mapping) or not isinstance(elements, Sized):
            raise TypeError(f"`{path}` takes a list, not {type(elements).__name__}")
        if len(elements) > kind.count:
            raise ValueError(f"`{path}` has {kind.count} elements, not {len(elements)}")
        data = b"".join(pack_element(element).ljust(kind.stride, b"\0") for element in elements)
        return data.ljust(kind.size, b"\0")[: kind.size]

    return pack


class Block:
    """A struct, or a block with the members that any stage declares. Those that are not given are zeros."""

    def __init__(self, members: Iterable[MemberInfo], size: int, path: str) -> None:
        self._path, self._size = path, size
        self._places: dict[str, list[tuple[slice, Packer]]] = {}  # stages may put one name at different offsets
        for member in {(member.name, member.offset): member for member in members}.values():
            place = slice(member.offset, member.offset + member.type.size)
            self._places.setdefault(member.name, []).append((place, _packer(member.type, f"{path}.{member.name}")))

    def pack(self, values: Mapping[str, object] | np.void) -> bytes:
        if not isinstance(values, (dict, Mapping)):  # the test for a dict is much quicker
            if not (isinstance(values, np.void) and values.dtype.names):
                raise TypeError(f"`{self._path}` takes a dict of its members, not {type(values).__name__}")
            values = {name: values[name] for name in values.dtype.names}
        data, places = bytearray(self._size), self._places
        for name, value in values.items():
            if name not in places:
                raise ValueError(f"`{self._path}` has no member `{name}`; it has {', '.join(places)}")
            for place, pack in places[name]:
                data[place] = pack(value)
        return bytes(data)
