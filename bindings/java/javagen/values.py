"""Enums for C's enums and masks, builders for descriptions, and records for other structs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from .api import NUMBERS, Api, Entry, block, camel, class_name, members
from .raw import carrier, layout, size_of

ARRAYS = {"byte": 1, "short": 2, "int": 4, "float": 4, "long": 8, "double": 8}
BOXES = {"int": "Integer", "long": "Long", "float": "Float", "double": "Double", "boolean": "Boolean"}


@dataclass(frozen=True)
class Value:
    """A C type in Java. `read` and `write` are templates, of the place `{memory}` and `{at}`, and of `{value}`."""

    java: str
    zero: str
    read: str
    write: str
    element: str = ""  # of a list or set


def nullable(java: str) -> str:
    return java if java.startswith("@") else f"@Nullable {java}"


def scalar(api: Api, member: Entry) -> Value:
    """One that fits a register. Here `read` converts `{value}` to Java, and `write` converts it to C."""
    name, java = member["type"], class_name(member["type"])
    if name == "char" and "pointers" in member:
        java = "@Nullable String" if "nullable" in member else "String"
        return Value(java, "null", "Structs.string({value})", "call.string({value})")
    if name in api.structs:
        java, read = "@Nullable " * ("nullable" in member) + java, f"Structs.pointee({{value}}, {java}::read, owner)"
        return Value(java, "null", read, "{value}.toNative(call)")
    if "pointers" in member:
        return Value("MemorySegment", "MemorySegment.NULL", "{value}", "{value}")
    if name in api.enums:
        return Value(java, f"{java}.{next(iter(members(api.enums[name])))}", f"{java}.of({{value}})", "{value}.value")
    if name in api.masks:
        return Value(f"Set<{java}>", "Set.of()", f"{java}.setOf({{value}})", f"{java}.bitsOf({{value}})", java)
    if name in api.handles:
        return Value(nullable(java), "null", f"Handle.borrow({{value}}, owner, {java}::new)", "call.id({value})")
    if name == "uint8_t":
        return Value("int", "0", "Byte.toUnsignedInt({value})", "Structs.uint8({value})")
    return Value(NUMBERS[name], "false" if name == "bool" else "0", "{value}", "{value}")


def stored(api: Api, member: Entry) -> Value:
    """One value in memory."""
    name, java = member["type"], class_name(member["type"])
    if name in api.structs and "pointers" not in member:
        zero = f"{java}.ZERO" if api.is_plain(name) else f"new {java}()"
        return Value(java, zero, f"{java}.read({{memory}}, {{at}}, owner)", "{value}.write(call, {memory}, {at})")
    value, place = scalar(api, member), f"{layout(api, member)}, {{at}}"
    narrow = "(byte) " * (carrier(api, member) == "byte")
    read = value.read.format(value=f"{{memory}}.get({place})")
    return replace(value, read=read, write=f"{{memory}}.set({place}, {narrow}{value.write})")


def element_of(member: Entry) -> Entry:
    """What a counted pointer points to."""
    return {"type": member["type"]} | ({"pointers": 1} if member["pointers"] > 1 else {})


def accessors(api: Api, element: Entry) -> tuple[str, str]:
    """A Structs.Reader and a Structs.Writer for the elements of an array, each after their size."""
    value, size = stored(api, element), size_of(api, element)
    place = {"memory": "array", "at": "offset", "value": "element"}
    reader = f"(array, offset, _) -> {value.read.format(**place)}"
    return f"{size}, {reader}", f"{size}, (array, offset, element) -> {value.write.format(**place)}"


def listed(api: Api, element: Entry, has_gaps: bool, read: str, write: str) -> Value:
    java = stored(api, element).java
    java = BOXES.get(java) or (nullable(java) if has_gaps else java)
    return Value(f"List<{java}>", "List.of()", read, write, java)


def field_value(api: Api, struct: Entry, field: Entry) -> Value:
    if "length" in field and field["type"] == "char":
        write = f"Structs.putText({{memory}}.asSlice({{at}}, {field['length']}), {{value}})"
        return Value("String", '""', "{memory}.getString({at})", write)
    if "length" in field:
        reader, writer = accessors(api, field)
        read = f"Structs.list({{memory}}, {{at}}, {field['length']}, {reader}, owner)"
        write = f'Structs.put({{memory}}, {{at}}, "{camel(field["name"])}", {field["length"]}, {{value}}, {writer})'
        return listed(api, field, struct["name"] in api.taken, read, write)
    if "count" not in field:
        value = stored(api, field)
        return replace(value, java=nullable(value.java)) if value.zero == "null" and is_built(api, struct) else value

    count = next(other for other in struct["fields"] if other["name"] == field["count"])
    count_at = f"{layout(api, count)}, at + {count['offset']}"
    if field["type"] == "void" and count in api.fields(struct):
        # The count is a field too, and comes first. Left at 0, it is the size of the bytes.
        size = count["name"]
        write = f"if ({size} == 0) {{memory}}.set({count_at}, {size} = {{value}}.byteSize());\n"
        write += f"{{memory}}.set(ADDRESS, {{at}}, call.bytes({{value}}.asSlice(0, {size})))"
        return Value("@Nullable MemorySegment", "null", "null", write)
    if field["type"] == "void":
        write = (
            f"{{memory}}.set(ADDRESS, {{at}}, call.bytes({{value}}));\n{{memory}}.set({count_at}, {{value}}.byteSize())"
        )
        return Value("MemorySegment", "MemorySegment.NULL", "MemorySegment.NULL", write)
    reader, writer = accessors(api, element_of(field))
    read = f"Structs.list({{memory}}.get(ADDRESS, {{at}}), {{memory}}.get({count_at}), {reader}, owner)"
    write = f"{{memory}}.set(ADDRESS, {{at}}, call.array({{value}}, {writer}));\n"
    write += f"{{memory}}.set({count_at}, {{value}}.size())"
    return listed(api, element_of(field), False, read, write)


def is_built(api: Api, struct: Entry) -> bool:
    return struct["name"] in api.taken and not api.is_plain(struct["name"])


def setters(api: Api, struct: Entry, field: Entry, value: Value) -> Iterator[str]:
    name, doc = camel(field["name"]), api.doc(field)

    def setter(parameter: str, *body: str) -> str:
        return f"{doc}\n" + block(f"public {class_name(struct['name'])} {name}({parameter} {name})", body)

    kept = name if value.java.startswith("@") or value.java in BOXES else f"Objects.requireNonNull({name})"
    if value.element:
        kept = f"{value.java.partition('<')[0]}.copyOf({name})"
        kept = f"Structs.copyOf({name})" if "@" in value.element else kept
        collected = f"Arrays.asList({name})" if value.java.startswith("List") else f"new HashSet<>(List.of({name}))"
        yield setter(f"{value.element}...", f"return {name}({collected});")
    if field["type"] == "void" and "count" in field:
        for array in ARRAYS:
            yield setter(f"{array}[]", f"return {name}(MemorySegment.ofArray({name}));")
        yield setter("ByteBuffer", f"return {name}(Structs.bytes({name}));")
    yield setter(value.java, f"this.{name} = {kept};", "return this;")


def unless_zero(name: str, value: Value, write: str) -> str:
    """The memory is zeroed, and a write is slow until the JVM has compiled it. A float may be -0."""
    if value.java in ("float", "double") or value.zero.startswith("new "):
        return write
    return block(f"if (!{name}.isEmpty())" if value.element else f"if ({name} != {value.zero})", [write])


def struct_class(api: Api, struct: Entry) -> str:
    java, fields = class_name(struct["name"]), api.fields(struct)
    values = {camel(field["name"]): field_value(api, struct, field) for field in fields}
    places = [{"memory": "memory", "at": f"at + {f['offset']}", "value": camel(f["name"])} for f in fields]
    reads = [value.read.format(**place) for value, place in zip(values.values(), places, strict=True)]
    writes = [value.write.format(**place) + ";" for value, place in zip(values.values(), places, strict=True)]
    read = f"static {java} read(MemorySegment memory, long at, @Nullable Handle owner)"
    write = "void write(Call call, MemorySegment memory, long at)"
    allocate = f"MemorySegment memory = call.allocate({struct['size']}, {struct['alignment']});"
    filled = ["write(call, memory, 0);", "return memory;"]
    to_native = block("MemorySegment toNative(Call call)", [allocate, *filled])

    if is_built(api, struct):
        body = [f"private {value.java} {name} = {value.zero};" for name, value in values.items()]
        body.append(f"/** Starts from the defaults. */\npublic {java}() {{}}")
        for field, (name, value) in zip(fields, values.items(), strict=True):
            body.append(block(f"{api.doc(field)}\npublic {value.java} {name}()", [f"return {name};"]))
            body += setters(api, struct, field, value)
        if struct["name"] in api.given:
            assignments = [f"result.{name} = {code};" for name, code in zip(values, reads, strict=True)]
            body.append(block(read, [f"{java} result = new {java}();", *assignments, "return result;"]))
        # Each field is read once, so that another thread cannot set a pointer and its count apart.
        copies = [f"var {name} = this.{name};" for name in values]
        body += [block(write, [*copies, *map(unless_zero, values, values.values(), writes)]), to_native]
        return f"{api.doc(struct)}\n{block(f'public final class {java}', body)}"

    body = [block(read, [f"return new {java}(" + ",".join(f"\n    {code}" for code in reads) + ");"])]
    if all(field["type"] in NUMBERS | api.enums and "pointers" not in field for field in fields):
        body.append(block(write, writes))
    if api.is_plain(struct["name"]):
        body.append(f"static final {java} ZERO = new {java}({', '.join(value.zero for value in values.values())});")
        on_heap = f"MemorySegment memory = MemorySegment.ofArray(new long[{(struct['size'] + 7) // 8}]);"
        body.append(block("MemorySegment toHeap()", [on_heap, "write(null, memory, 0);", "return memory;"]))
    tags = "".join(f"\n * @param {camel(field['name'])} {api.doc(field)[4:-3]}" for field in fields)
    components = ", ".join(f"{value.java} {name}" for name, value in values.items())
    return f"{api.doc(struct)[:-3]}{tags}\n */\n{block(f'public record {java}({components})', body)}"


def enum_class(api: Api, enum: Entry) -> str:
    java, is_mask = class_name(enum["name"]), enum["name"] in api.masks
    number, suffix = ("long", "L") if is_mask else ("int", "")
    constants = [f"{api.doc(value)}\n{name}({value['value']:#x}{suffix})," for name, value in members(enum).items()]
    body = [f"final {number} value;", block(f"{java}({number} value)", ["this.value = value;"])]
    if is_mask:
        bits = ["long bits = 0;", f"for ({java} bit : set) bits |= bit.value;", "return bits;"]
        body.append(block(f"static long bitsOf(Set<{java}> set)", bits))
        chosen = [f"Set<{java}> set = EnumSet.allOf({java}.class);", "set.removeIf(bit -> (bits & bit.value) == 0);"]
        body.append(
            block(f"static Set<{java}> setOf(long bits)", [*chosen, "return Collections.unmodifiableSet(set);"])
        )
    else:
        constants.append("/** A value from a library that is newer than this binding. */\nUNKNOWN(-1),")
        cases = [*(f"case {value['value']} -> {name};" for name, value in members(enum).items()), "default -> UNKNOWN;"]
        body.append(block(f"static {java} of(int value)", [block("return switch (value)", cases) + ";"]))
    return f"{api.doc(enum)}\n{block(f'public enum {java}', [*constants, ';', *body])}"


def classes(api: Api) -> Iterator[tuple[str, str]]:
    for name, enum in (api.enums | api.masks).items():
        yield f"pawl.{class_name(name)}", enum_class(api, enum)
    for name in sorted((api.taken | api.given) & api.structs.keys()):
        yield f"pawl.{class_name(name)}", struct_class(api, api.structs[name])
