"""A class for each handle, with a method for each function that takes it first. The other functions are in Pawl."""

from collections.abc import Iterator

from . import choices
from .api import Api, Entry, block, camel, class_name, constant
from .raw import carrier, invocation, returns_struct, size_of
from .values import ARRAYS, BOXES, accessors, element_of, nullable, scalar, stored


class Method:
    """One form of a function in Java: with or without its timeout, and with one type for its bytes."""

    def __init__(self, api: Api, function: Entry, is_timed: bool = False, bytes_type: str = "MemorySegment") -> None:
        self.api, self.function, self.is_timed, self.bytes_type = api, function, is_timed, bytes_type
        self.name = api.method_name(function)
        self.is_static = api.receiver(function) is None
        self.is_critical = function["name"] in choices.CRITICAL
        self.may_pend = is_timed or function["name"] in choices.PENDS_ANYWAY
        self.waits = False
        self.parameters: dict[str, str] = {}  # their Java types
        self.defaults: dict[str, str] = {}  # for those that an overload leaves out
        self.arguments = ["(SegmentAllocator) call"] if returns_struct(api, function) else []
        self.before: list[str] = []
        self.after_success: list[str] = []
        self.reachable: list[str] = []
        self.results: list[tuple[str, str]] = []  # Java types and expressions

        given = function["parameters"]
        self.names = {p["name"]: camel(p["name"]) for p in given}
        if not self.is_static:
            self.names[given[0]["name"]] = "this"
        self.owner = "null" if self.is_static else "this"
        self.recorders = [self.names[p["name"]] for p in given if p["type"] in ("pawl_pass", "pawl_frame")]
        self.user = [*self.recorders, self.owner][0]
        self.counts: dict[str, str] = {}
        self.add_result(function["result"])
        for parameter in given:
            self.add(parameter)
        if [name for name in self.parameters if name in ("offset", "size")] == ["offset", "size"]:
            self.defaults |= {"offset": "0", "size": "Pawl.WHOLE"}

    def converted(self, member: Entry, code: str) -> tuple[str, str]:
        """The Java type and value of a result that has arrived."""
        java = class_name(member["type"])
        if member["type"] in self.api.handles:
            return java, f"new {java}({code}, this, {str('owned' in member).lower()})"
        value = scalar(self.api, member)
        java = value.java if self.is_static else value.java.removeprefix("@Nullable ")
        return java, value.read.format(value=code).replace("owner", self.owner)

    def add_result(self, result: Entry) -> None:
        if returns_struct(self.api, self.function):
            java = class_name(result["type"])
            self.results.append((java, f"{java}.read(result, 0, {self.owner})"))
        elif result["type"] != "pawl_status":
            self.results.append(self.converted(result, "result"))

    def add_output(self, parameter: Entry, name: str) -> None:
        member = element_of(parameter) | {key: True for key in ("owned",) if key in parameter}
        self.before.append(f"MemorySegment {name} = call.allocate({size_of(self.api, member)}, 8);")
        self.arguments.append(name)
        if member["type"] in self.api.handles:
            self.results.append(self.converted(member, f"{name}.get(JAVA_LONG, 0)"))
        else:
            value = stored(self.api, member)
            self.results.append((value.java, value.read.format(memory=name, at=0).replace("owner", self.owner)))

    def add_bytes(self, parameter: Entry, name: str) -> None:
        self.counts[parameter["count"]] = f"{name}.byteSize()"
        if not self.is_critical:
            self.parameters[name] = "MemorySegment"
            self.arguments.append(name if "written" in parameter else f"call.bytes({name})")
            return
        if self.bytes_type == "MemorySegment":
            self.parameters |= {name: "MemorySegment", "start": "long", "length": "long"}
            self.defaults |= {"start": "0", "length": f"{name}.byteSize()"}
            part = f"{name}.asSlice(start, length)"
        elif self.bytes_type == "ByteBuffer":
            self.parameters[name] = "ByteBuffer"
            part = f"Structs.bytes({name})"
        else:
            self.parameters |= {name: f"{self.bytes_type}[]", "start": "int", "length": "int"}
            self.defaults |= {"start": "0", "length": f"{name}.length"}
            size = ARRAYS[self.bytes_type]
            whole = f"MemorySegment.ofArray({name}).asSlice(start * {size}L"
            # `max` shows the JIT that asSlice cannot take its branch for empty slices, which would keep it from
            # removing the segments' allocations.
            part = f"length > 0 ? {whole}, Math.max(length, 1) * {size}L) : {whole}, length * {size}L)"
        self.before.append(f"MemorySegment bytes = {part};")
        self.arguments.append("bytes")
        self.counts[parameter["count"]] = "bytes.byteSize()"

    def add_timeout(self) -> None:
        if self.is_timed:
            self.parameters["timeout"] = "Duration"
        nanoseconds = "Wait.nanoseconds(timeout)" if self.is_timed else "Pawl.FOREVER"
        self.waits = self.function["name"] not in choices.PENDS_ANYWAY
        if self.waits:
            self.before.append(f"Wait wait = new Wait({nanoseconds});")
        self.arguments.append("wait.timeout()" if self.waits else nanoseconds)

    def add_input(self, parameter: Entry, name: str) -> None:
        api, kind = self.api, parameter["type"]
        java, argument = class_name(kind), f"{name}.toNative(call)"
        if "count" in parameter:
            java, argument = f"List<{java}>", f"call.array({name}List, {accessors(api, element_of(parameter))[1]})"
            self.before.append(f"var {name}List = List.copyOf({name});")
            self.counts[parameter["count"]] = f"{name}List.size()"
        elif kind in api.handles:
            argument = f"{self.user}.use({name})" if self.user != "null" else f"{name}.id"
            argument = f"{name}.id" if name == self.user else argument
            self.reachable.append(name)
            if "nullable" not in parameter and name != "this":
                self.before.append(f'Objects.requireNonNull({name}, "{name}");')
            if "ended" in parameter:
                self.after_success.append(f"{name}.close();")
        elif kind in api.structs:
            argument = f"{name}.toHeap()" if api.is_plain(kind) and "pointers" not in parameter else argument
        else:
            value = scalar(api, parameter)
            java, argument = value.java, value.write.format(value=name)
            if name in choices.UNBOUNDED_COUNTS:
                argument = f'Structs.count({name}, "{name}")'
        if "nullable" in parameter:
            none = "0L" if kind in api.handles else "MemorySegment.NULL"
            java, argument = nullable(java), f"{name} == null ? {none} : {argument}"
            self.defaults[name] = "null"
        if name != "this":
            self.parameters[name] = java
        self.before.append(f"var {name}Value = {argument};")
        self.arguments.append(f"{name}Value")

    def add(self, parameter: Entry) -> None:
        name = self.names[parameter["name"]]
        if parameter["name"] in self.counts:
            self.arguments.append(self.counts[parameter["name"]])
        elif name == "timeout":
            self.add_timeout()
        elif parameter["type"] == "void" and "count" in parameter:
            self.add_bytes(parameter, name)
        elif parameter["type"] in ("void", *self.api.callbacks) or {"written", "count"} <= parameter.keys():
            raise SystemExit(f"{self.function['name']} needs a method by hand, and a place in RAW_FUNCTIONS.")
        elif "written" in parameter:
            self.add_output(parameter, name)
        else:
            self.add_input(parameter, name)

    def returned(self) -> tuple[str, str]:
        if not self.results:
            return ("boolean", "true") if self.may_pend else ("void", "")
        if len(self.results) == 2:
            (java, resource), (_, external) = self.results
            return f"Exported<{java}>", f"new Exported<>({resource}, {external})"
        ((java, code),) = self.results
        return nullable(BOXES.get(java, java)) if self.may_pend else java, code

    def call(self) -> str:
        api, function = self.api, self.function
        if api.carries_bytes(function):
            return invocation(api, function, [*self.arguments, "call.held()"], "_holding")
        plain, critical = (invocation(api, function, self.arguments, variant) for variant in ("", "_critical"))
        if "bytes" in self.arguments and self.bytes_type not in ARRAYS:
            return f"Call.isLongCopy(bytes) ? {plain} : {critical}"
        return critical if self.is_critical else plain

    def lends(self) -> bool:
        """True if a result points to memory of pawl's."""
        result = self.function["result"]
        fields = self.api.structs[result["type"]]["fields"] if result["type"] in self.api.structs else []
        has_pointer = any("pointers" in member for member in [result, *fields])
        return has_pointer or any(p.get("pointers") == 2 for p in self.function["parameters"])

    def statements(self) -> Iterator[str]:
        result, (java, value) = self.function["result"], self.returned()
        yield from self.before
        if not self.is_static and (self.lends() or self.function["name"] in choices.ENDS_LOANS):
            yield "call.borrowFrom(this);"
        is_query = result["type"] not in ("pawl_status", *self.api.handles)
        if is_query:
            yield "long earlier = Errors.latest(call);"
        if self.waits:
            yield f"int result;\ndo result = {self.call()};\nwhile (wait.continues(result));"
        else:
            yield f"{carrier(self.api, result)} result = {self.call()};"
        if is_query:
            yield f'Errors.checkSince(call, earlier, "{self.function["name"]}");'
        else:
            yield "Errors.check(result);" if result["type"] == "pawl_status" else "Errors.checkHandle(result);"
        if self.may_pend:
            yield f"if (result == Status.PENDING.value) return {'false' if java == 'boolean' else 'null'};"
        yield from self.after_success
        if value:
            yield f"return {value};"

    def declaration(self, parameters: dict[str, str]) -> str:
        java, notes = self.returned()[0], []
        if self.may_pend:
            notes.append(f"Here `Status.PENDING` is {'false' if java == 'boolean' else 'null'}.")
        if "start" in parameters:
            notes.append(f"`start` and `length` count {'elements' if self.bytes_type in ARRAYS else 'bytes'}.")
        modifiers = "public " * (self.function["name"] not in choices.WRAPPED) + "static " * self.is_static
        listed = ", ".join(f"{kind} {name}" for name, kind in parameters.items())
        return f"{self.api.doc(self.function, ' '.join(notes))}\n{modifiers}{java} {self.name}({listed})"

    def overloads(self) -> Iterator[str]:
        statements = list(self.statements())
        needs_call = any(
            "call." in statement or "call)" in statement or "call," in statement for statement in statements
        )
        body = block(f"try (Call call = new Call({self.user}))" if needs_call else "try", statements)
        body += block(" catch (Throwable thrown)", ["throw Library.unchecked(thrown);"])
        ending = [f"{recorder}.leave();" for recorder in self.recorders]
        ending += [f"Reference.reachabilityFence({name});" for name in self.reachable]
        body += block(" finally", ending) if ending else ""
        yield block(self.declaration(self.parameters), [body])

        if self.defaults:
            required = {name: java for name, java in self.parameters.items() if name not in self.defaults}
            call = f"{self.name}({', '.join(self.defaults.get(name, name) for name in self.parameters)});"
            yield block(self.declaration(required), [call if self.returned()[0] == "void" else f"return {call}"])


def methods(api: Api, receiver: str | None) -> Iterator[str]:
    for function in api.methods:
        if api.receiver(function) != receiver:
            continue
        forms = [] if "_try_" in function["name"] else [Method(api, function)]
        if any(parameter["name"] == "timeout" for parameter in function["parameters"]):
            forms.append(Method(api, function, is_timed=True))
        if "bytes" in forms[0].arguments:
            forms += [Method(api, function, bytes_type=kind) for kind in (*ARRAYS, "ByteBuffer")]
        for form in forms:
            yield from form.overloads()


def handle_class(api: Api, handle: Entry, is_by_hand: bool) -> tuple[str, str]:
    """A hand-written class extends the generated one, which is then not public."""
    java = class_name(handle["name"]) + "Calls" * is_by_hand
    is_closed = handle["release"] and handle["name"] != "pawl_pass"
    arguments = f"id, owner, owned ? pawl.raw.Raw::{handle['release']} : null" if is_closed else "id, owner"
    constructor = block(f"{java}(long id, @Nullable Handle owner, boolean owned)", [f"super({arguments});"])
    modifiers = "abstract" if is_by_hand else f"{api.doc(handle)}\npublic final"
    opening = f"{modifiers} class {java} extends {'Owned' if is_closed else 'Handle'}"
    return f"pawl.{java}", block(opening, [constructor, *methods(api, handle["name"])])


def classes(api: Api, by_hand: set[str]) -> Iterator[tuple[str, str]]:
    for name in sorted(api.handles.keys() & (api.taken | api.given)):
        yield handle_class(api, api.handles[name], class_name(name) in by_hand)
    body = [constant(entry, name.removeprefix("PAWL_"), api.doc(entry)) for name, entry in api.constants.items()]
    body += ["private Pawl() {}", *methods(api, None)]
    yield (
        "pawl.Pawl",
        block("/** The constants, and the functions that need no device. */\npublic final class Pawl", body),
    )
