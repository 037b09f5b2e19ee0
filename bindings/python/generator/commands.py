"""Writes _commands.c and its type hints: an extension for the calls that programs make for every draw.

ctypes takes ten times as long for a call. A function here takes each handle as its id, and a struct as its numbers,
and gives the status.
"""

from collections.abc import Iterator

from api import Api, Entry, identifier, indent, short
from values import is_bytes, is_tuple

WAITING = {"pawl_bind_pipeline", "pawl_generate_mipmaps"}  # for a compile, so they let go of the GIL

MODULE = """{0}};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "pawl._commands", .m_methods = functions};

// NOLINTNEXTLINE(misc-use-internal-linkage): Python finds it by name
PyMODINIT_FUNC PyInit__commands(void) { return PyModuleDef_Init(&definition); }"""


def is_command(api: Api, function: Entry) -> bool:
    def is_plain(p: Entry) -> bool:
        return is_bytes(p) or "pointers" not in p and (p["type"] not in api.structs or is_tuple(api, p["type"]))

    parameters = function["parameters"]
    in_pass = bool(parameters) and parameters[0]["type"] == "pawl_pass"
    return in_pass and function["result"]["type"] == "pawl_status" and all(map(is_plain, parameters))


def commands_of(api: Api) -> list[Entry]:
    ends = {handle["release"] for handle in api.handles.values()}
    return [function for name, function in api.functions.items() if is_command(api, function) and name not in ends]


def scalars(api: Api, function: Entry) -> Iterator[tuple[str, str]]:
    """The name and the kind of each argument. A kind is the end of a function's name in arguments.h."""
    counts = {p.get("count") for p in function["parameters"]}
    for p in function["parameters"]:
        if p["type"] in api.structs:
            for field in api.structs[p["type"]]["fields"]:
                yield f"{p['name']}_{field['name']}", api.integer(field["type"]) or "double"
        elif p["name"] not in counts:
            yield identifier(p), "bytes" if is_bytes(p) else api.integer(p["type"]) or p["type"]


def argument(api: Api, function: Entry, p: Entry) -> str:
    name, kind = identifier(p), p["type"]
    if counted := next((other for other in function["parameters"] if other.get("count") == p["name"]), None):
        return f"(size_t){identifier(counted)}.len"
    if kind in api.structs:
        fields = (f"({field['type']}){name}_{field['name']}" for field in api.structs[kind]["fields"])
        return f"({kind}){{{', '.join(fields)}}}"
    return f"{name}.buf" if is_bytes(p) else f"({kind}){{{name}}}" if kind in api.handles else f"({kind}){name}"


def write_function(api: Api, function: Entry) -> Iterator[str]:
    name, inputs = function["name"], list(scalars(api, function))
    buffers = [variable for variable, kind in inputs if kind == "bytes"]
    types = {"bytes": "Py_buffer", "double": "double", "bool": "bool"}
    # The buffer comes last, so that no failure has to release it.
    ordered = sorted(enumerate(inputs), key=lambda item: item[1][1] == "bytes")
    conversions = [f"!as_{kind}(given[{i}], &{variable})" for i, (variable, kind) in ordered]
    is_slow = "true" if name in WAITING else f"{buffers[0]}.len > MANY_BYTES" if buffers else None
    arguments = ", ".join(argument(api, function, p) for p in function["parameters"])

    body = [f"{types.get(kind, f'{kind}_t')} {variable};" for variable, kind in inputs]
    body += ["(void)module;", f"if (!has_count(given_count, {len(inputs)}) || {' || '.join(conversions)}) return NULL;"]
    body += [f"PyThreadState *state = {is_slow} ? PyEval_SaveThread() : NULL;"] * bool(is_slow)
    body += [f"const pawl_status status = {name}({arguments});"]
    body += ["if (state) PyEval_RestoreThread(state);"] * bool(is_slow)
    body += [f"PyBuffer_Release(&{variable});" for variable in buffers]
    yield f"static PyObject *call_{short(name)}(PyObject *module, PyObject *const *given, Py_ssize_t given_count) {{"
    yield from indent([*body, "return PyLong_FromLong(status);"])
    yield "}"


def write_c(api: Api) -> Iterator[str]:
    commands = commands_of(api)
    yield '#include "arguments.h"'
    yield from (f"#include <pawl/{header}>" for header in sorted({function["header"] for function in commands}))
    for function in commands:
        yield from write_function(api, function)
    yield "static PyMethodDef functions[] = {"
    for name in (short(function["name"]) for function in commands):
        yield f'    {{"{name}", (PyCFunction)(void (*)(void))call_{name}, METH_FASTCALL, NULL}},'
    yield MODULE


def write_hints(api: Api) -> Iterator[str]:
    hints = {"bytes": "Data", "double": "float", "bool": "bool"}
    yield "from pawl._convert import Data"
    for function in commands_of(api):
        parameters = ", ".join(f"{name}: {hints.get(kind, 'int')}" for name, kind in scalars(api, function))
        yield f"def {short(function['name'])}({parameters}, /) -> int: ..."
