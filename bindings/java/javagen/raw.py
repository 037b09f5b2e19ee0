"""The C API as it is: a method handle and a static method for each function, and a layout for each type."""

from collections.abc import Iterator

from . import choices
from .api import NUMBERS, Api, Entry, block, constant, javadoc

SIZES = {"boolean": 1, "byte": 1, "int": 4, "float": 4, "long": 8, "double": 8}


def carrier(api: Api, member: Entry) -> str:
    """A handle is a struct of one integer, which every 64-bit ABI passes as it does the integer."""
    name = member["type"]
    if "pointers" in member or name in api.structs:
        return "MemorySegment"
    if name in api.enums or name in api.handles or name in api.masks:
        return "int" if name in api.enums else "long"
    return "void" if name == "void" else NUMBERS[name]


def layout(api: Api, member: Entry) -> str:
    if "pointers" in member:
        return "ADDRESS"
    name = member["type"]
    return f"pawl.raw.Layouts.{name}" if name in api.structs else f"JAVA_{carrier(api, member).upper()}"


def size_of(api: Api, member: Entry) -> int:
    """Of one element, if it is an array."""
    if "pointers" in member:
        return 8
    return int(api.structs[member["type"]]["size"]) if member["type"] in api.structs else SIZES[carrier(api, member)]


def widened(parameter: Entry) -> Entry:
    """Java would extend a byte's sign, and C expects zeros there."""
    return parameter | {"type": "int"} if parameter["type"] == "uint8_t" else parameter


def descriptor(api: Api, function: Entry) -> str:
    layouts = [layout(api, widened(parameter)) for parameter in function["parameters"]]
    if carrier(api, function["result"]) == "void":
        return f"FunctionDescriptor.ofVoid({', '.join(layouts)})"
    return f"FunctionDescriptor.of({', '.join([layout(api, function['result']), *layouts])})"


def returns_struct(api: Api, function: Entry) -> bool:
    return function["result"]["type"] in api.structs and "pointers" not in function["result"]


def invocation(api: Api, function: Entry, arguments: list[str], variant: str = "") -> str:
    result = carrier(api, function["result"])
    cast = "" if result == "void" else f"({result}) "
    return f"{cast}Downcalls.{function['name']}{variant}.HANDLE.invokeExact({', '.join(arguments)})"


def downcalls(api: Api, function: Entry) -> Iterator[str]:
    """Each is a class of its own, so that it is linked at its first use."""
    variants = {"": ""}
    if function["name"] in choices.CRITICAL:
        variants["_critical"] = ", Linker.Option.critical(true)"
    if api.carries_bytes(function):
        # C ignores the extra argument, but the JVM keeps that segment's arena from closing during the call.
        variants["_holding"] = ".appendArgumentLayouts(ADDRESS)"
    for variant, rest in variants.items():
        link = f'Library.link("{function["library"]}", "{function["name"]}", {descriptor(api, function)}{rest})'
        yield block(f"interface {function['name']}{variant}", [f"MethodHandle HANDLE = {link};"])


def method(api: Api, function: Entry) -> str:
    parameters = {p["name"]: carrier(api, widened(p)) for p in function["parameters"]}
    if returns_struct(api, function):
        parameters = {"allocator": "SegmentAllocator"} | parameters
    result = carrier(api, function["result"])
    declarations = ", ".join(f"{java} {name}" for name, java in parameters.items())
    signature = f"public static {result} {function['name']}({declarations})"
    call = f"{'' if result == 'void' else 'return '}{invocation(api, function, list(parameters))};"
    body = block("try", [call]) + block(" catch (Throwable thrown)", ["throw Library.unchecked(thrown);"])
    return f"{javadoc(function['comment'])}\n{block(signature, [body])}"


def struct_layout(api: Api, struct: Entry) -> str:
    parts, end = [], 0
    for field in [*struct["fields"], {"offset": struct["size"]}]:
        if field["offset"] > end:
            parts.append(f"MemoryLayout.paddingLayout({field['offset'] - end})")
        if "name" in field:
            whole = layout(api, field)
            if "length" in field:
                whole = f"MemoryLayout.sequenceLayout({field['length']}, {whole})"
            parts.append(f'{whole}.withName("{field["name"]}")')
            end = field["offset"] + size_of(api, field) * field.get("length", 1)
    arguments = ",".join(f"\n    {part}" for part in parts)
    declaration = f"public static final StructLayout {struct['name']} = MemoryLayout.structLayout({arguments});"
    return f"{javadoc(struct['comment'])}\n{declaration}"


def classes(api: Api) -> Iterator[tuple[str, str]]:
    links = (link for function in api.functions.values() for link in downcalls(api, function))
    yield "pawl.internal.Downcalls", block("public interface Downcalls", links)

    numbers = list(api.constants.values())
    for enum in (api.enums | api.masks).values():
        numbers += [value | {"type": enum.get("type", "int")} for value in enum["values"]]
    body = [constant(number, number["name"], javadoc(number["comment"])) for number in numbers]
    body += ["private Raw() {}", *(method(api, function) for function in api.functions.values())]
    doc = javadoc("The C functions and constants. A handle is its id. Nothing here throws, or checks a pointer.")
    yield "pawl.raw.Raw", f"{doc}\n{block('public final class Raw', body)}"

    body = ["private Layouts() {}", *(struct_layout(api, struct) for struct in api.structs.values())]
    for name, callback in api.callbacks.items():
        declaration = f"public static final FunctionDescriptor {name} = {descriptor(api, callback)};"
        body.append(f"{javadoc(callback['comment'])}\n{declaration}")
    doc = javadoc("The C structs and callbacks.")
    yield "pawl.raw.Layouts", f"{doc}\n{block('public final class Layouts', body)}"
