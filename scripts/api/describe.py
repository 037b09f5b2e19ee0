"""Reads the public headers with clang, and gives what pawl.json holds. docs/bindings.md describes that file."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from clang.cindex import (  # type: ignore[import-untyped]
    Cursor,
    CursorKind,
    Index,
    TokenKind,
    TranslationUnit,
    Type,
    TypeKind,
)

Entry = dict[str, Any]

FORMAT = 1
# These have only macros and inline functions, so a binding has nothing to call.
CONVENIENCES = {"cxx.h", "glfw.h", "scope.h", "sdl3.h"}
STANDARD_TYPES = re.compile(r"void|bool|char|int|float|double|size_t|u?int\d+_t")
SECTIONS = ("constants", "masks", "enums", "handles", "structs", "callbacks", "functions", "foreign")


def parse(include: Path, source: str) -> TranslationUnit:
    # libclang does not know where the compiler's headers, or the system's, are.
    resources = subprocess.check_output(["clang-22", "-print-resource-dir"], text=True).strip()
    sysroot = subprocess.check_output(["cc", "-print-sysroot"], text=True).strip()
    flags = ["-std=c11", f"-I{include}", f"-isystem{os.environ['CONDA_PREFIX']}/include", f"--sysroot={sysroot}"]
    flags += [f"-resource-dir={resources}", "-DPAWL_NOTE(text)=__attribute__((annotate(text)))"]
    options = TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD
    unit = Index.create().parse("api.c", flags, [("api.c", source)], options)
    if unit.diagnostics:
        sys.exit("\n".join(map(str, unit.diagnostics)))
    return unit


def plain(comment: str) -> str:
    return " ".join(re.sub(r"^/\*\*<?|\*/$|^\s*\*(?!/)", "", comment, flags=re.MULTILINE).split())


def comment_of(cursor: Cursor) -> str:
    """The comment after a declaration on its line, or else the one above it. clang attaches none to a macro."""
    lines = Path(cursor.location.file.name).read_text(encoding="utf-8").splitlines()
    first, last = cursor.extent.start.line, cursor.extent.end.line
    after = re.match(r"[^\n]*?(/\*\*<.*?\*/)", "\n".join(lines[last - 1 :]), re.DOTALL)
    above = re.search(r"(/\*\*(?!<)(?:(?!\*/).)*\*/)\Z", "\n".join(lines[: first - 1]), re.DOTALL)
    found = after or above
    return plain(found[1]) if found else ""


def named(cursor: Cursor) -> Entry:
    return {"name": cursor.spelling, "comment": plain(cursor.raw_comment) if cursor.raw_comment else comment_of(cursor)}


def children(cursor: Cursor, kind: CursorKind) -> list[Cursor]:
    return [child for child in cursor.get_children() if child.kind == kind]


def is_output(member: Entry, of: Type) -> bool:
    """Whether it points to data that is neither constant nor opaque."""
    target = of.get_pointee().get_canonical()
    if of.kind != TypeKind.POINTER or target.is_const_qualified() or target.kind == TypeKind.FUNCTIONPROTO:
        return False
    return "count" in member or (target.kind != TypeKind.VOID and target.get_size() > 0)


def declared(cursor: Cursor) -> Entry:
    return {"name": cursor.spelling, "header": Path(cursor.location.file.name).name} | named(cursor)


class Reader:
    def __init__(self) -> None:
        self.api: dict[str, list[Entry]] = {section: [] for section in SECTIONS}
        self.open_mask: Entry | None = None  # whose bits the next enum has

    def base_name(self, base: Type) -> str:
        name: str = re.sub(r"^(const )?(struct )?", "", base.spelling).replace("_Bool", "bool")
        is_known = name.startswith("pawl_") or STANDARD_TYPES.fullmatch(name)
        if not is_known and all(entry["name"] != name for entry in self.api["foreign"]):
            layout = {"size": base.get_size(), "alignment": base.get_align()} if base.get_size() > 0 else {}
            self.api["foreign"].append({"name": name} | layout)
        return name

    def typed(self, cursor: Cursor, of: Type, owner: str) -> Entry:
        """A parameter, result or field, with the notes on `cursor`. `owner` names any type that it declares."""
        entry: Entry = {"type": None}
        if of.kind == TypeKind.CONSTANTARRAY:
            entry["length"], of = of.element_count, of.element_type
        while of.kind == TypeKind.POINTER:
            entry["pointers"], of = entry.get("pointers", 0) + 1, of.get_pointee()
        if "pointers" in entry and of.is_const_qualified():
            entry["const"] = True

        own_name = f"{owner}_{cursor.spelling}"
        if of.kind == TypeKind.FUNCTIONPROTO:
            entry["type"] = f"{own_name}_fn"
            self.api["callbacks"].append(declared(cursor) | self.signature(cursor, of) | {"name": entry["type"]})
        elif of.get_declaration().is_anonymous():
            entry["type"] = own_name
            self.add_struct(of.get_declaration(), own_name)
        else:
            entry["type"] = self.base_name(of)

        for note in children(cursor, CursorKind.ANNOTATE_ATTR):
            key, _, value = note.spelling.partition(" ")
            entry[key] = value or True
        return entry

    def member(self, cursor: Cursor, owner: str = "") -> Entry:
        entry = {"name": cursor.spelling} | self.typed(cursor, cursor.type, owner)
        is_callback = cursor.kind == CursorKind.FIELD_DECL and entry["type"].endswith("_fn")
        if "pointers" in entry and (is_callback or cursor.spelling in ("label", "user")):
            entry["nullable"] = True
        if is_callback or (cursor.kind == CursorKind.FIELD_DECL and cursor.spelling == "user"):
            entry["kept"] = True
        if "kept" not in entry and is_output(entry, cursor.type):
            entry["written"] = True
        return entry

    def signature(self, cursor: Cursor, function: Type) -> Entry:
        parameters = [self.member(child) for child in children(cursor, CursorKind.PARM_DECL)]
        return {"result": self.typed(cursor, function.get_result(), ""), "parameters": parameters}

    def add_struct(self, cursor: Cursor, name: str) -> None:
        fields = [
            self.member(field, name) | {"offset": field.get_field_offsetof() // 8} | named(field)
            for field in children(cursor, CursorKind.FIELD_DECL)
        ]
        entry = declared(cursor) | {"name": name}
        if [(field["name"], field["type"]) for field in fields] == [("id", "uint64_t")]:
            self.api["handles"].append(entry | {"comment": comment_of(cursor)})
        else:
            layout = {"size": cursor.type.get_size(), "alignment": cursor.type.get_align(), "fields": fields}
            self.api["structs"].append(entry | layout)

    def add_enum(self, cursor: Cursor) -> None:
        members = [m for m in children(cursor, CursorKind.ENUM_CONSTANT_DECL) if not m.spelling.endswith("_32_BITS")]
        values = [{"name": m.spelling, "value": m.enum_value} | named(m) for m in members]
        if not cursor.is_anonymous():
            self.api["enums"].append(declared(cursor) | {"values": values})
        elif self.open_mask:
            self.open_mask["values"] += values
        else:
            self.api["constants"] += [declared(m) | {"type": "int", "value": m.enum_value} for m in members]
        self.open_mask = None

    def add_typedef(self, cursor: Cursor) -> None:
        target = cursor.underlying_typedef_type
        if target.kind == TypeKind.FUNCTIONPROTO:
            self.api["callbacks"].append(declared(cursor) | self.signature(cursor, target))
        elif target.spelling == "uint64_t":
            self.open_mask = declared(cursor) | {"type": "uint64_t", "values": []}
            self.api["masks"].append(self.open_mask)

    def add_function(self, cursor: Cursor) -> None:
        entry = declared(cursor)
        library = "pawl_glsl" if entry["header"] == "glsl.h" else "pawl"
        signature = self.signature(cursor, cursor.type)
        parameters = signature["parameters"]
        # A `user` lasts as long as the callback that it is for.
        if all("kept" in p for p in parameters if p["type"].endswith("_fn")):
            for user in (p for p in parameters if p["name"] == "user"):
                user["kept"] = True
        self.api["functions"].append(entry | {"library": library} | signature)

    def add_macro(self, macro: Cursor, value: Cursor) -> None:
        """`value` is a variable that the macro initialises. A bit that is too high for an enum joins its mask."""
        if value.type.get_canonical().kind == TypeKind.FLOAT:
            literal = next(token.spelling for token in macro.get_tokens() if token.kind == TokenKind.LITERAL)
            typed = {"type": "float", "value": float(literal.rstrip("f"))}
        else:
            kind = {TypeKind.INT: "int", TypeKind.UINT: "uint32_t", TypeKind.ULONG: "uint64_t"}
            number = next(c for c in value.walk_preorder() if c.kind == CursorKind.ENUM_CONSTANT_DECL).enum_value
            typed = {"type": kind[value.type.get_canonical().kind], "value": number}
        for mask in self.api["masks"]:
            if macro.spelling.startswith(os.path.commonprefix([bit["name"] for bit in mask["values"]])):
                mask["values"].append({"name": macro.spelling, "value": typed["value"]} | named(macro))
                return
        self.api["constants"].append(declared(macro) | typed)

    def add(self, cursor: Cursor) -> None:
        if cursor.kind == CursorKind.STRUCT_DECL and cursor.is_definition():
            self.add_struct(cursor, cursor.spelling)
        elif cursor.kind == CursorKind.ENUM_DECL:
            self.add_enum(cursor)
        elif cursor.kind == CursorKind.TYPEDEF_DECL:
            self.add_typedef(cursor)
        elif cursor.kind == CursorKind.FUNCTION_DECL:
            self.add_function(cursor)


def add_ownership(api: dict[str, list[Entry]]) -> None:
    """Says which call releases each type of handle, and who owns what a call gives."""
    names = {function["name"] for function in api["functions"]}
    handles = {handle["name"]: handle for handle in api["handles"]}
    for name, handle in handles.items():
        releases = (f"{name}_{verb}" for verb in ("destroy", "discard", "cancel", "end"))
        handle["release"] = next((release for release in releases if release in names), None)

    parameters = [p for function in api["functions"] for p in function["parameters"]]
    ends = {p["type"] for p in parameters if "ended" in p and p["type"].startswith("pawl_")}
    gifts = [function["result"] for function in api["functions"]]
    gifts += [p for p in parameters if "written" in p and "ended" not in p]
    gifts += [p for callback in api["callbacks"] for p in callback["parameters"] if p["type"] in handles]
    for given in gifts:
        if given["type"] in ends and "borrowed" not in given:
            given["owned"] = True
        elif given["type"] in handles or given.get("pointers", 0) > ("written" in given):
            given["borrowed"] = True


def is_value_macro(cursor: Cursor) -> bool:
    if cursor.kind != CursorKind.MACRO_DEFINITION:
        return False
    name, *body = cursor.get_tokens()
    if not body or body[0].spelling == "PAWL_NOTE":
        return False
    takes_arguments = body[0].extent.start == name.extent.end
    return not takes_arguments and bool(comment_of(cursor))


def own_cursors(unit: TranslationUnit, headers: list[Path]) -> Iterator[Cursor]:
    names = set(map(str, headers))
    return (c for c in unit.cursor.get_children() if c.location.file and c.location.file.name in names)


def describe(include: Path) -> Entry:
    headers = [path for path in sorted((include / "pawl").glob("*.h")) if path.name not in CONVENIENCES]
    source = "".join(f"#include <pawl/{path.name}>\n" for path in headers)
    cursors = list(own_cursors(parse(include, source), headers))
    reader = Reader()
    for cursor in cursors:
        reader.add(cursor)

    # clang's Python interface tells the value only of an enumerator, so each macro becomes one.
    macros = [cursor for cursor in cursors if is_value_macro(cursor)]
    for name in (macro.spelling for macro in macros):
        source += f"__typeof__({name}) of_{name} = "
        source += f"sizeof(enum : unsigned long {{ is_{name} = (unsigned long){name} }});\n"
    values = {cursor.spelling: cursor for cursor in parse(include, source).cursor.get_children()}
    for macro in macros:
        reader.add_macro(macro, values[f"of_{macro.spelling}"])

    add_ownership(reader.api)
    constants = {constant["name"]: constant["value"] for constant in reader.api["constants"]}
    version = ".".join(str(constants[f"PAWL_VERSION_{part}"]) for part in ("MAJOR", "MINOR", "PATCH"))
    return {"format": FORMAT, "version": version, "pointer_size": 8, **reader.api}
