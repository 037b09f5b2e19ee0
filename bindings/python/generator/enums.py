"""Writes pawl/_enums.py: constants, enums and flags."""

from collections.abc import Iterator

from api import Api, class_name, indent, member_names, short

HEADING = """from enum import IntFlag
from typing import Final

from pawl._convert import OpenEnum
"""
NANOSECONDS = {"PAWL_NOW", "PAWL_FOREVER"}  # timeouts in Python are seconds or None


def write(api: Api) -> Iterator[str]:
    constants = {short(name): constant for name, constant in api.constants.items() if name not in NANOSECONDS}
    yield HEADING
    yield f"__all__ = {[*constants, *map(class_name, api.enums)]}"
    for name, constant in constants.items():
        yield f"{name}: Final = {constant['value']}"
        yield from api.docstring(constant["comment"])
    for name, enum in api.enums.items():
        yield f"class {class_name(name)}({'IntFlag' if name in api.masks else 'OpenEnum'}):"
        yield from indent(api.docstring(enum["comment"]))
        names = member_names(enum)
        for value in enum["values"]:
            if value["name"] in names:
                yield from indent([f"{names[value['name']]} = {value['value']}", *api.docstring(value["comment"])])
