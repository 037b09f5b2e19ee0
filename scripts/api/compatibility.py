"""What programs rely on in a released pawl.json, as lines of text, and whether another one keeps all of it."""

import re
from collections.abc import Iterator
from typing import Any

Entry = dict[str, Any]

# A change of any of these would have a caller leak, free twice, or pass too little.
NOTES = ("count", "kept", "owned", "borrowed", "ended", "written")
GROWS = re.compile(r"PAWL_VERSION.*|PAWL_(BREAK|FORMAT|LIMIT|VERTEX_FORMAT)_COUNT")
ROOM = re.compile(r"struct (\w+) grows from (\d+)")


def spell(item: Entry) -> str:
    length = f"[{item['length']}]" if "length" in item else ""
    text = f"{'const ' * ('const' in item)}{item['type']}{'*' * item.get('pointers', 0)}{length}"
    return " ".join([text, *(note if item[note] is True else f"{note}={item[note]}" for note in NOTES if note in item)])


def may_be_none(name: str, item: Entry) -> list[str]:
    """For what a program gives to pawl."""
    return [f"{name} may be none"] * ("nullable" in item)


def is_never_null(name: str, item: Entry) -> list[str]:
    """For what pawl gives to a program."""
    return [f"{name} is never NULL"] * ("pointers" in item and not {"nullable", "count"} & item.keys())


def call_promises(call: Entry) -> Iterator[str]:
    name, result = call["name"], call["result"]
    # Names show that two parameters of one type have not changed places, and some bindings take them as keywords.
    parameters = ", ".join(f"{p['name']}: {spell(p)}" for p in call["parameters"])
    yield f"{call.get('library', 'callback')} {name}({parameters}) -> {spell(result)}"
    of_parameter, of_result = (may_be_none, is_never_null) if "library" in call else (is_never_null, may_be_none)
    for parameter in call["parameters"]:
        yield from of_parameter(f"{name}({parameter['name']})", parameter)
    yield from of_result(f"{name}()", result)


def returned_types(api: Entry) -> set[str]:
    """The types that pawl gives to a program, with all that they hold."""
    fields = {struct["name"]: struct["fields"] for struct in api["structs"]}
    items = [p for callback in api["callbacks"] for p in callback["parameters"]]
    for function in api["functions"]:
        items += [function["result"], *(p for p in function["parameters"] if "written" in p)]
    found: set[str] = set()
    while new := {item["type"] for item in items} - found:
        found |= new
        items = [field for name in new for field in fields.get(name, [])]
    return found


def struct_promises(struct: Entry, is_returned: bool) -> Iterator[str]:
    name, last = struct["name"], struct["fields"][-1]
    yield f"struct {name} has {struct['size']} bytes, aligned to {struct['alignment']}"
    yield f"struct {name} grows from {last['offset'] if last['name'] == 'reserved' else struct['size']}"
    for field in struct["fields"]:
        if field["name"] != "reserved":
            yield f"{name}.{field['name']} at {field['offset']}: {spell(field)}"
            yield from may_be_none(f"{name}.{field['name']}", field)
            if is_returned:
                yield from is_never_null(f"{name}.{field['name']}", field)


def value_of(constant: Entry) -> str:
    return f"{constant['name']} = {'any' if GROWS.fullmatch(constant['name']) else constant['value']}"


def promises(api: Entry) -> Iterator[str]:
    yield from map(value_of, api["constants"])
    for group in api["masks"] + api["enums"]:
        yield from (f"{group['name']} {value_of(value)}" for value in group["values"])
    yield from (f"handle {handle['name']} ends with {handle['release'] or 'nothing'}" for handle in api["handles"])
    returned = returned_types(api)
    for struct in api["structs"]:
        yield from struct_promises(struct, struct["name"] in returned)
    for call in api["callbacks"] + api["functions"]:
        yield from call_promises(call)


def breaks(released: list[str], api: Entry) -> list[str]:
    """The ways in which `api` would fail a program that relies on the `released` promises."""
    kept, known = set(promises(api)), set(released)
    found = [f"No longer true: {line}" for line in released if line not in kept and not ROOM.fullmatch(line)]
    # Padding is no room: an old program may leave anything there, and an old library does not look.
    rooms = {match[1]: int(match[2]) for match in map(ROOM.fullmatch, released) if match}
    old_fields = {line.partition(" at ")[0] for line in known}
    for struct in api["structs"]:
        for field in struct["fields"]:
            name = f"{struct['name']}.{field['name']}"
            if name not in old_fields and field["offset"] < rooms.get(struct["name"], 0):
                found.append(f"{name} lies outside the released `reserved` words.")
    return found
