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


def call_promises(call: Entry) -> Iterator[str]:
    name, result = call["name"], call["result"]
    yield f"{call.get('library', 'callback')} {name}({', '.join(map(spell, call['parameters']))}) -> {spell(result)}"
    yield from (f"{name} takes none at {i}" for i, p in enumerate(call["parameters"]) if "nullable" in p)
    if "pointers" in result and "nullable" not in result:
        yield f"{name} never gives NULL"


def struct_promises(struct: Entry) -> Iterator[str]:
    name, last = struct["name"], struct["fields"][-1]
    yield f"struct {name} has {struct['size']} bytes, aligned to {struct['alignment']}"
    yield f"struct {name} grows from {last['offset'] if last['name'] == 'reserved' else struct['size']}"
    for field in struct["fields"]:
        if field["name"] != "reserved":
            yield f"{name}.{field['name']} at {field['offset']}: {spell(field)}"
            if "nullable" in field:
                yield f"{name}.{field['name']} may be none"


def promises(api: Entry) -> Iterator[str]:
    yield from (f"{c['name']} = {c['value']}" for c in api["constants"] if not GROWS.fullmatch(c["name"]))
    for group in api["masks"] + api["enums"]:
        yield from (
            f"{group['name']} {v['name']} = {v['value']}" for v in group["values"] if not GROWS.fullmatch(v["name"])
        )
    yield from (f"handle {handle['name']} ends with {handle['release'] or 'nothing'}" for handle in api["handles"])
    for struct in api["structs"]:
        yield from struct_promises(struct)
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
