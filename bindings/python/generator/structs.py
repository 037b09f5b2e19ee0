"""Writes pawl/_structs.py: a class for each struct, and the functions that convert it."""

from collections.abc import Iterable, Iterator

from api import FLOATS, Api, Entry, class_name, identifier, indent, short
from values import annotation, from_c, is_array, is_bytes, is_tuple, shorthand, to_c

HEADING = """from __future__ import annotations

import ctypes as c
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypedDict

import pawl
from pawl import _callbacks as callbacks, _convert as convert, _enums as enums, raw
from pawl._convert import Data, StrPath
from pawl._handle import Handle, device_of, id_of
"""
HIDDEN = {"reserved", "user", "allocator", "shared", "waker"}  # the binding sets these
WITHOUT_DEFAULTS = {"pawl_color", "pawl_rect"}  # a missing alpha or height is a mistake


def fields_of(struct: Entry) -> list[Entry]:
    """Those that a program sees. The length of a sequence is not among them, unless it means more than that."""
    counts = [field.get("count") for field in struct["fields"]]
    return [field for field in struct["fields"] if field["name"] not in HIDDEN and counts.count(field["name"]) != 1]


def reachable(api: Api, names: Iterable[str]) -> set[str]:
    found: set[str] = set()
    for name in (pending := list(names)):
        if name in api.structs and name not in found:
            found.add(name)
            pending += [field["type"] for field in fields_of(api.structs[name])]
    return found


def default(api: Api, field: Entry) -> str:
    """What stands for C's zeros."""
    name = field["type"]
    if is_array(field):
        return "()"
    if "pointers" in field or name in api.handles or name in api.structs:
        return "None"
    if name in api.enums:
        return f"enums.{class_name(name)}(0)"
    return "0.0" if name in FLOATS else "False" if name == "bool" else "0"


def field_type(api: Api, field: Entry, given: bool) -> str:
    optional = default(api, field) == "None" if given else field.get("nullable", False)
    return annotation(api, field, given=given) + " | None" * optional


def write_class(api: Api, struct: Entry, given: bool) -> Iterator[str]:
    name = struct["name"]
    if is_tuple(api, name):
        yield f"class {class_name(name)}(NamedTuple):"
    else:
        yield f"@dataclass(slots=True, kw_only={name.endswith('_desc')}, frozen={not given})"
        yield f"class {class_name(name)}:"
    yield from indent(api.docstring(struct["comment"], f"C: {name}"))
    for field in fields_of(struct):
        value = f" = {default(api, field)}" if given and name not in WITHOUT_DEFAULTS else ""
        yield f"    {identifier(field)}: {field_type(api, field, given)}{value}"
        yield from indent(api.docstring(field["comment"]))


def write_keywords(api: Api, struct: Entry) -> Iterator[str]:
    yield f"class {class_name(struct['name'])}Fields(TypedDict, total=False):"
    yield from indent(f"{identifier(field)}: {field_type(api, field, True)}" for field in fields_of(struct))


def store(api: Api, field: Entry) -> Iterator[str]:
    target, value = f"struct.{identifier(field)}", f"value.{identifier(field)}"
    if field["type"] in api.callbacks:
        yield f"{target}, struct.user = callbacks.{short(field['type'])}({value}, keep)"
    elif is_bytes(field):
        access, count = "readable" if "const" in field else "writable", f"struct.{field['count']}"
        yield f"{target}, {count} = convert.address(convert.{access}({value}), {count}, keep)"
    elif "count" in field:
        yield f"{target} = items = {to_c(api, field, value)}"
        yield f"struct.{field['count']} = len(items)"
    else:
        yield f"{target} = {to_c(api, field, value)}"


def write_to_c(api: Api, struct: Entry) -> Iterator[str]:
    name, own = struct["name"], class_name(struct["name"])
    accepted = annotation(api, {"type": name}, given=True)
    yield f"def {short(name)}_to_c(value: {accepted}, keep: list[object]) -> raw.{name}:"
    if is_tuple(api, name):
        yield f"    value = {own}(*value)  # type: ignore[arg-type, unused-ignore]"
    elif shorthand(api, name):
        yield f"    if not isinstance(value, {own}):"
        if name == "pawl_region":
            yield "        value = convert.instance(value, pawl.Texture).whole()"
        else:
            yield f"        value = {own}({struct['fields'][0]['name']}=value)"
    yield f"    struct = raw.{name}()"
    for field in fields_of(struct):
        if default(api, field) == "None":
            yield f"    if value.{identifier(field)} is not None:"
            yield from indent(indent(store(api, field)))
        else:
            yield from indent(store(api, field))
    yield "    return struct"


def write_from_c(api: Api, struct: Entry, given: bool) -> Iterator[str]:
    name = struct["name"]
    yield f"def {short(name)}_from_c(struct: raw.{name}, owner: Handle | None) -> {class_name(name)}:"
    yield f"    return {class_name(name)}("
    for field in fields_of(struct):
        if not is_bytes(field):
            nullable = {"nullable": True} if given and field["type"] in api.handles else {}
            value = from_c(api, field | nullable, f"struct.{identifier(field)}", "owner")
            yield f"        {identifier(field)}={value},"
    yield "    )"


def write(api: Api, given_names: Iterable[str], got_names: Iterable[str]) -> Iterator[str]:
    """Covers the structs that programs give and get, and those within them."""
    given, got = reachable(api, given_names), reachable(api, got_names)
    structs = {name: struct for name, struct in api.structs.items() if name in given | got}
    described = [name for name in structs if name in given and name.endswith("_desc")]
    yield HEADING
    yield f"__all__ = {[*map(class_name, structs), *(f'{class_name(name)}Fields' for name in described)]}"
    for name, struct in structs.items():
        yield from write_class(api, struct, name in given)
        if name in described:
            yield from write_keywords(api, struct)
        if name in given:
            yield from write_to_c(api, struct)
        if name in got:
            yield from write_from_c(api, struct, name in given)
