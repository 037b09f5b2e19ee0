"""Writes pawl/raw.py: the headers, one for one, in ctypes."""

from collections.abc import Iterator

from api import Api, Entry, identifier, indent

HEADING = '''"""The C API under its own names, as plain ctypes. A handle is an int, and nothing is freed for you."""

import ctypes as c
from collections.abc import Callable
from typing import Final

from pawl._library import function, require_version
'''


def ctype(api: Api, member: Entry) -> str:
    name, pointers = member["type"], member.get("pointers", 0)
    if integer := api.integer(name):
        result = f"c.c_{integer}"
    elif name in api.callbacks:
        result, pointers = name, pointers - 1
    elif name in api.structs:
        result = name
    elif pointers:  # text, bytes or a private struct
        result, pointers = "c.c_char_p" if name == "char" else "c.c_void_p", pointers - 1
    else:
        result = "None" if name == "void" else f"c.c_{name}"
    result = "c.POINTER(" * pointers + result + ")" * pointers
    return f"{result} * {member['length']}" if "length" in member else result


def result_type(api: Api, result: Entry) -> str:
    """What ctypes makes of a result."""
    name: str = result["type"]
    if "pointers" in result:
        return {"char": "bytes | None", "void": "int | None"}.get(name, f"c._Pointer[{name}]")
    return "int" if api.integer(name) else {"void": "None", "double": "float"}.get(name, name)


def signature(api: Api, function: Entry) -> str:
    return ", ".join(ctype(api, member) for member in [function["result"], *function["parameters"]])


def write(api: Api) -> Iterator[str]:
    yield HEADING
    yield f'VERSION = "{api.version}"'
    for constant in [*api.constants.values(), *(value for enum in api.enums.values() for value in enum["values"])]:
        yield f"{constant['name']}: Final = {constant['value']}"
    yield "require_version(PAWL_VERSION)"

    # Structs and callbacks point to each other, so the fields come last.
    for name, struct in api.structs.items():
        yield f"class {name}(c.Structure):"
        yield from indent(api.docstring(f"C: {struct['comment']}"))
    for name, callback in api.callbacks.items():
        yield f"{name} = c.CFUNCTYPE({signature(api, callback)})"
    for name, struct in api.structs.items():
        yield f"{name}._fields_ = ["
        yield from indent(f'("{identifier(field)}", {ctype(api, field)}),' for field in struct["fields"])
        yield "]"

    for name, function in api.functions.items():
        annotation = f'"Callable[..., {result_type(api, function["result"])}]"'
        yield f'{name}: {annotation} = function("{function["library"]}", "{name}", {signature(api, function)})'
