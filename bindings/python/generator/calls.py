"""Writes pawl/_calls.py: a class for each handle, whose methods are the functions that take it first."""

import re
from collections.abc import Iterator

from api import Api, Entry, class_name, identifier, indent, short
from commands import is_command
from raw import ctype
from structs import reachable
from values import annotation, element, from_c, is_bytes, to_c

HEADING = """from __future__ import annotations

import ctypes as c
from collections.abc import Sequence
from typing import Unpack

import pawl
from pawl import _commands as commands, _convert as convert, _enums as enums, _structs as structs, raw
from pawl._convert import Data, StrPath, readable
from pawl._errors import expect_quiet, last_error, reports
from pawl._handle import Handle, Owned, id_of
from pawl._waiting import wait
"""


def names(text: str) -> set[str]:
    return {f"pawl_{name}" for name in text.split()}


# Handles that have a hand-written subclass.
EXTENDED = names("buffer device frame graph pass pipeline ring shader surface texture ticket trace")
# Functions that such a class wraps. Their generated methods are private.
WRAPPED = names("""
    bind_pipeline buffer_create buffer_map bundle_begin bundle_end frame_try_submit pipeline_create read_buffer
    read_group_timings read_occlusion read_texture read_timings set_indices shader_describe surface_create
    texture_create ticket_copy_buffer ticket_copy_group_timings ticket_copy_occlusion ticket_copy_texture
    ticket_copy_timings trace_begin trace_submit whole""")
# Functions that are called by hand, or that Python has no need of.
LEFT_OUT = names("""
    adapter_list device_attach device_borrow device_create device_detach device_on_lost device_poll frame_device
    frame_set_user frame_status frame_submit frame_user glsl_changed glsl_compile glsl_free graph_encode graph_gpu_times
    has last_error pass_split pick_decode ring_acquire ring_enqueue set_error_handler set_process_error_handler
    set_uniforms surface_acquire ticket_read ticket_read_bgra ticket_then write_damage write_texture""")
HAND_GIVEN, HAND_GOT = names("device_desc override"), names("adapter pick")  # the structs of those functions

FREE = names("pick_target pick_node_target")  # these read better as functions than as methods
RENAMED = {
    "pawl_framebuffer_pass": "render_desc",
    "pawl_occlusion_begin": "occlusion_begin",
    "pawl_primitive_run": "run_primitive",
    "pawl_trace_begin": "frame",
}
# For parameters at the end, by name or by function and name.
DEFAULTS = dict.fromkeys(["offset", "level", "element", "base_vertex", "count_offset"], "0")
DEFAULTS |= dict.fromkeys(["first_index", "first_instance", "first_vertex"], "0")
DEFAULTS |= dict.fromkeys(["instances", "draws", "pawl_dispatch.y", "pawl_dispatch.z"], "1")
DEFAULTS |= {"load": "enums.Load.CLEAR", "store": "enums.Store.KEEP", "timeout": "None"}
DEFAULTS |= {f"{name}.size": "enums.WHOLE" for name in names("bind_buffer copy_buffer table_set_buffer")}


class Method:
    def __init__(self, api: Api, function: Entry) -> None:
        self.api, self.function = api, function
        self.c_name: str = function["name"]
        self.is_command = is_command(api, function)
        parameters: list[Entry] = function["parameters"]
        first = parameters[0]["type"] if parameters else None
        self.handle: str | None = first if first in api.handles and self.c_name not in FREE else None
        self.rest = parameters[1:] if self.handle else parameters
        self.outputs = [p for p in self.rest if "written" in p]
        counts = {p.get("count") for p in parameters}
        self.inputs = [p for p in self.rest if p not in self.outputs and p["name"] not in counts]

    @property
    def name(self) -> str:
        name = short(self.c_name.removeprefix(f"{self.handle}_"))
        name = re.sub(r"(.+)_(create|export|import)$", r"\2_\1", name).removesuffix("_begin")
        return "_" * (self.c_name in WRAPPED) + RENAMED.get(self.c_name, name)

    @property
    def lends(self) -> bool:
        """It gives memory that lasts only as long as its object, or until the next such call."""
        results = [result for result, _ in self.results() if result["type"] != "void"]
        structs = [self.api.structs[name] for name in reachable(self.api, (result["type"] for result in results))]
        members = results + [field for struct in structs for field in struct["fields"]]
        return bool(self.handle) and any("pointers" in member for member in members)

    def parameters(self) -> list[str]:
        declared: list[str] = []
        may_default = True
        for p in reversed(self.inputs):
            kind = annotation(self.api, p, given=True)
            default = DEFAULTS.get(f"{self.c_name}.{p['name']}", DEFAULTS.get(p["name"]))
            if p["name"] == "desc":
                declared.append(f"desc: pawl.{class_name(p['type'])} | None = None, /, **fields: Unpack[{kind}Fields]")
                continue
            if p["name"] == "timeout":
                kind = "float | None"
            elif p["name"] == "slot":
                kind = "int | str"
            elif p.get("nullable"):
                kind, default = f"{kind} | None", "None"
            may_default &= default is not None
            declared.append(f"{identifier(p)}: {kind}" + f" = {default}" * may_default)
        return ["self"] * bool(self.handle) + declared[::-1]

    def argument(self, p: Entry, before: list[str]) -> str | None:
        """None for a size, which a command takes from its bytes. A command also checks its own numbers."""
        api, name, kind = self.api, identifier(p), p["type"]
        counted = next((other for other in self.rest if other.get("count") == p["name"]), None)
        if kind in api.handles and p not in self.outputs:
            return f"0 if {name} is None else id_of({name})" if p.get("nullable") else f"id_of({name})"
        if name == "slot":
            return "slot if isinstance(slot, int) else self._slot(slot)"
        if self.is_command and kind in api.structs:
            return f"*pawl.{class_name(kind)}(*{name})"
        if self.is_command:
            return None if counted else name
        if p in self.outputs:
            before.append(f"{name} = {ctype(api, element(p)).replace('pawl_', 'raw.pawl_')}()")
            return f"c.byref({name})"
        if counted:
            return "size" if is_bytes(counted) else f"len({identifier(counted)})"
        if is_bytes(p):
            before.append(f"pointer, size = readable({name})")
            return "pointer"
        if name == "timeout":
            return "nanoseconds"
        if name == "desc":
            before.append(f"desc = convert.merged(pawl.{class_name(kind)}, desc, fields)")
            return to_c(api, p, name)
        value = to_c(api, p, name)
        return f"None if {name} is None else {value}" if p.get("nullable") else value

    def results(self) -> list[tuple[Entry, str]]:
        """What the method returns, each with the expression for its C value."""
        result = self.function["result"]
        if result["type"] in self.api.structs:
            result = result | {"nullable": False}  # only after an error, which is raised
        results = [] if result["type"] in ("pawl_status", "void") else [(result, "result")]
        for p in self.outputs:
            value = identifier(p) + ".value" * (p["type"] not in self.api.structs)
            results.append((element(p), f"{value} or 0" if p["type"] == "void" else value))
        return results

    def checked(self, call: str) -> Iterator[str]:
        kind = self.function["result"]["type"]
        if any(p["name"] == "timeout" for p in self.inputs):
            yield f"wait(lambda nanoseconds: {call}, timeout)"
        elif kind == "pawl_status":
            yield from [f"if {call}:", "    raise last_error()"]
        elif kind in self.api.handles:
            yield from [f"result = {call}", "if not result:", "    raise last_error()"]
        else:
            yield from ["reports.heard = False", f"result = {call}", "expect_quiet()"]

    def body(self) -> Iterator[str]:
        api, before = self.api, list[str]()
        arguments = ["self._id" if self.handle else None, *(self.argument(p, before) for p in self.rest)]
        callee = f"commands.{short(self.c_name)}" if self.is_command else f"raw.{self.c_name}"
        call = f"{callee}({', '.join(filter(None, arguments))})"
        if "keep)" in call:
            yield "keep: list[object] = []"
        yield from before
        yield from self.checked(call)

        if self.handle == "pawl_graph":  # it uses its imports, primitives and callbacks at every encoding
            kept = [identifier(p) for p in self.inputs if p["type"] in api.handles or p["type"] in api.structs]
            yield from (f"self._kept.append({name})" for name in kept + ["keep"] * ("keep)" in call))
        handles = [identifier(p) for p in self.inputs if p["type"] in api.handles]
        owner = "self" if self.handle else handles[0] if handles else "None"
        values = [from_c(api, result, value, owner) for result, value in self.results()]
        structs = reachable(api, (p["type"] for p in self.inputs))
        if values and any(field["type"] in api.callbacks for name in structs for field in api.structs[name]["fields"]):
            values[0] += "._keeping(keep)"
        if values:
            yield f"return {', '.join(values)}"

    def write(self) -> Iterator[str]:
        kinds = [annotation(self.api, r, given=False) + " | None" * r.get("nullable", 0) for r, _ in self.results()]
        returns = f"tuple[{', '.join(kinds)}]" if len(kinds) > 1 else "".join(kinds) or "None"
        described = [f"The keywords are the fields of {p['type']}." for p in self.inputs if p["name"] == "desc"]
        yield f"def {self.name}({', '.join(self.parameters())}) -> {returns}:"
        yield from indent(self.api.docstring(self.function["comment"], *described, f"C: {self.c_name}"))
        body = [re.sub(r"\b\w+_(to|from)_c\(", r"structs.\g<0>", line) for line in self.body()]
        yield from indent(["with self._lending():", *indent(body)] if self.lends else body)


def methods_of(api: Api) -> list[Method]:
    left_out = LEFT_OUT | {handle["release"] for handle in api.handles.values()}
    functions = [f for name, f in api.functions.items() if name not in left_out and f["header"] != "extend.h"]
    methods = [Method(api, function) for function in functions]
    for method in methods:
        owner = f"{class_name(method.handle)}." if method.handle else ""
        api.python_names[method.c_name] = owner + method.name.lstrip("_")
    api.python_names |= {h["release"]: f"{class_name(name)}.close" for name, h in api.handles.items() if h["release"]}
    return methods


def write(api: Api, methods: list[Method]) -> Iterator[str]:
    functions = [method for method in methods if not method.handle]
    handles = {name: handle for name, handle in api.handles.items() if name != "pawl_watch"}  # which is all by hand
    yield HEADING
    yield f"__all__ = {[class_name(n) for n in handles if n not in EXTENDED] + [f.name for f in functions]}"
    for name, handle in handles.items():
        yield f"class {class_name(name)}{'Calls' * (name in EXTENDED)}({'Owned' if handle['release'] else 'Handle'}):"
        yield from indent(api.docstring(handle["comment"]))
        if handle["release"]:
            yield f"    _release = staticmethod(raw.{handle['release']})"
        if any(method.lends for method in methods if method.handle == name):
            yield "    _lends = True"
        if name == "pawl_pass":
            yield "    def _slot(self, slot: str) -> int: raise NotImplementedError"
        for method in methods:
            if method.handle == name:
                yield from indent(method.write())
    for function in functions:
        yield from function.write()
