"""pawl.json, and the Java names for what is in it."""

import html
import os
import re
import textwrap
from collections.abc import Iterable
from typing import Any

from . import choices

Entry = dict[str, Any]

# A C number's Java type. Its layout is named for that.
NUMBERS = {"bool": "boolean", "float": "float", "double": "double", "char": "byte", "uint8_t": "byte"}
NUMBERS |= dict.fromkeys(("int", "int32_t", "uint32_t"), "int") | dict.fromkeys(("size_t", "uint64_t"), "long")
VERBS = {"begin", "create", "describe", "end", "export", "import", "run"}


def camel(name: str) -> str:
    return choices.NAMES.get(name) or re.sub(r"_(.)", lambda match: match[1].upper(), name)


def class_name(name: str) -> str:
    return choices.NAMES.get(name) or camel(name.removeprefix("pawl"))


def indent(lines: Iterable[str]) -> str:
    return textwrap.indent("".join(f"{line}\n" for line in lines), "    ")


def block(opening: str, lines: Iterable[str]) -> str:
    return f"{opening} {{\n{indent(lines)}}}"


def javadoc(text: str) -> str:
    return "/** " + re.sub(r"`(.*?)`", r"<code>\1</code>", html.escape(text, quote=False)) + " */"


def constant(entry: Entry, name: str, doc: str) -> str:
    java, value = NUMBERS[entry["type"]], entry["value"]
    literal = f"{value}f" if java == "float" else f"{value:#x}" + "L" * (java == "long")
    return f"{doc}\npublic static final {java} {name} = {literal};"


def members(enum: Entry) -> dict[str, Entry]:
    """The values of an enum or mask, by their names without the common prefix. An enum's count is left out."""
    values = [value for value in enum["values"] if "type" in enum or not value["name"].endswith("_COUNT")]
    prefix = os.path.commonprefix([value["name"] for value in values]).rpartition("_")[0]
    if any(value["name"][len(prefix) + 1].isdigit() for value in values):
        prefix = prefix.rpartition("_")[0]
    return {value["name"][len(prefix) + 1 :]: value for value in values}


class Api:
    def __init__(self, description: Entry) -> None:
        def section(name: str) -> dict[str, Entry]:
            return {e["name"]: e for e in description[name] if e["header"] not in choices.SKIPPED_HEADERS}

        self.constants, self.masks, self.enums = section("constants"), section("masks"), section("enums")
        self.handles, self.structs = section("handles"), section("structs")
        self.callbacks, self.functions = section("callbacks"), section("functions")

        raw_only = choices.RAW_FUNCTIONS | {handle["release"] for handle in self.handles.values()}
        self.methods = [
            f for f in self.functions.values() if f["header"] not in choices.RAW_HEADERS and f["name"] not in raw_only
        ]
        parameters = [parameter for method in self.methods for parameter in method["parameters"]]
        outputs = [p for p in parameters if "written" in p] + [method["result"] for method in self.methods]
        self.taken = self.with_parts({p["type"] for p in parameters if "written" not in p} | choices.TAKEN_STRUCTS)
        self.given = self.with_parts({output["type"] for output in outputs} | choices.GIVEN_STRUCTS)
        self.java_names = self.name_all()

    def with_parts(self, types: set[str]) -> set[str]:
        parts = {field["type"] for name in types & self.structs.keys() for field in self.fields(self.structs[name])}
        return types if parts <= types else self.with_parts(types | parts)

    def fields(self, struct: Entry) -> list[Entry]:
        """Those that Java shows. A list knows its length, so a count that serves one pointer is not among them."""
        counts = [field["count"] for field in struct["fields"] if "count" in field]
        hidden = {"reserved", "user", *choices.HIDDEN_FIELDS.get(struct["name"], ())}
        hidden |= {count for count in counts if counts.count(count) == 1}
        return [f for f in struct["fields"] if f["name"] not in hidden and f["type"] not in self.callbacks]

    def is_plain(self, name: str) -> bool:
        """True for a struct that has only numbers and cannot grow."""
        fields = self.structs[name]["fields"]
        return all(f["type"] in NUMBERS | self.enums and not {"pointers", "length"} & f.keys() for f in fields)

    def carries_bytes(self, function: Entry) -> bool:
        """True if it takes a struct that points to the caller's bytes."""
        structs = (self.structs[p["type"]] for p in function["parameters"] if p["type"] in self.structs)
        return any(f["type"] == "void" and "count" in f for struct in structs for f in self.fields(struct))

    def receiver(self, function: Entry) -> str | None:
        """The handle that it is a method of."""
        first = function["parameters"][0]["type"] if function["parameters"] else None
        return first if first in self.handles else None

    def method_name(self, function: Entry) -> str:
        name: str = function["name"]
        *nouns, last = name.removeprefix(f"{self.receiver(function)}_").removeprefix("pawl_").split("_")
        words = [last, *nouns] if last in VERBS else [*nouns, last]
        return choices.WRAPPED.get(name) or choices.NAMES.get(name) or camel("_".join(words))

    def name_all(self) -> dict[str, str]:
        names = {name: f"Pawl.{name.removeprefix('PAWL_')}" for name in self.constants}
        names |= {name: class_name(name) for name in self.taken | self.given if name.startswith("pawl_")}
        for name, enum in (self.enums | self.masks).items():
            names |= {value["name"]: f"{class_name(name)}.{short}" for short, value in members(enum).items()}
        for method in self.methods:
            if method["name"] not in choices.WRAPPED:
                names[method["name"]] = f"{class_name(self.receiver(method) or 'Pawl')}.{self.method_name(method)}"
        for name, handle in self.handles.items():
            names[handle["release"]] = f"{class_name(name)}.close"
        return names

    def doc(self, entry: Entry, more: str = "") -> str:
        """Its comment, in Java's names."""
        text = re.sub(r"`[a-z_]+`", lambda match: camel(match[0]), entry["comment"]).replace("NULL", "null")
        text = re.sub(r"(?<!`)\b(pawl|PAWL)_\w+", lambda match: f"`{self.java_names.get(match[0], match[0])}`", text)
        return javadoc(f"{text} {more}".strip())
