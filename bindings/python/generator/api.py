"""pawl.json, and the names that its entries have in Python."""

import json
import keyword
import os
import re
import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import Any

Entry = dict[str, Any]

FOREIGN_HEADERS = {"sdl_gpu.h", "vulkan.h", "webgpu.h"}
FLOATS = {"float", "double"}
# Each is the name of a range check in pawl._convert, and of a ctypes type after "c_".
INTEGERS = {"int": "int32", "size_t": "uint64"} | {f"{name}_t": name for name in ("int32", "uint8", "uint32", "uint64")}


def short(name: str) -> str:
    return name.removeprefix("pawl_").removeprefix("PAWL_")


def class_name(name: str) -> str:
    return short(name).title().replace("_", "")


def identifier(member: Entry) -> str:
    name: str = member["name"]
    return f"{name}_" if keyword.iskeyword(name) else name


def indent(lines: Iterable[str]) -> list[str]:
    return [f"    {line}" if line else "" for line in lines]


def member_names(enum: Entry) -> dict[str, str]:
    """The values without their common prefix. One that would start with a digit keeps a word of it."""
    names = [value["name"] for value in enum["values"] if not value["name"].endswith("_COUNT") or "type" in enum]
    prefix = os.path.commonprefix(names).rpartition("_")[0]
    rests = {name: name[len(prefix) + 1 :] for name in names}
    return {name: f"{prefix.split('_')[-1]}_{rest}" if rest[0].isdigit() else rest for name, rest in rests.items()}


class Api:
    def __init__(self, path: Path) -> None:
        api = json.loads(path.read_text(encoding="utf-8"))

        def section(name: str) -> dict[str, Entry]:
            return {entry["name"]: entry for entry in api[name] if entry["header"] not in FOREIGN_HEADERS}

        self.version: str = api["version"]
        self.constants = section("constants")
        self.masks = section("masks")
        self.enums = section("enums") | self.masks
        self.handles = section("handles")
        self.structs = section("structs")
        self.callbacks = section("callbacks")
        self.functions = section("functions")

        self.python_names = {"NULL": "None"} | {name: short(name) for name in self.constants}
        self.python_names |= {name: class_name(name) for name in self.enums | self.handles | self.structs}
        for name, enum in self.enums.items():
            self.python_names |= {value: f"{class_name(name)}.{rest}" for value, rest in member_names(enum).items()}

    def integer(self, name: str) -> str | None:
        """The kind of integer that a type is passed as, if any."""
        if name in self.masks or name in self.handles:
            return "uint64"
        return "uint32" if name in self.enums else INTEGERS.get(name)

    def docstring(self, *paragraphs: str) -> list[str]:
        """Comments from the headers, with Python's names in place of C's. "C:" starts a paragraph that keeps them."""
        lines: list[str] = []
        for text in filter(None, paragraphs):
            if not text.startswith("C:"):
                text = re.sub(r"\w+", lambda word: self.python_names.get(word[0], word[0]), text)
            lines += ["", *textwrap.wrap(text.replace("\\", "\\\\").replace('"', '\\"'), 108)]
        return ('"""' + "\n".join(lines[1:]) + '"""').split("\n")
