"""How one parameter, result or field looks in Python, and the expressions that convert it."""

from api import FLOATS, Api, Entry, class_name, short
from raw import ctype

PATHS = {"cache_folder", "includes", "path"}


def element(member: Entry) -> Entry:
    """One element of an array, or what a pointer points to."""
    pointers = member.get("pointers", 0) - ("length" not in member)
    return {"name": member["name"], "type": member["type"]} | ({"pointers": pointers} if pointers else {})


def is_text(member: Entry) -> bool:
    return member["type"] == "char" and "count" not in member


def is_bytes(member: Entry) -> bool:
    return member["type"] == "void" and "count" in member


def is_array(member: Entry) -> bool:
    return ("length" in member or "count" in member) and not is_text(member) and not is_bytes(member)


def is_tuple(api: Api, name: str) -> bool:
    """A few plain numbers that will never be more, such as a colour."""
    return all(
        (field["type"] in FLOATS or field["type"] in api.enums or field["type"].endswith("_t")) and not is_array(field)
        for field in api.structs[name]["fields"]
    )


def shorthand(api: Api, name: str) -> str | None:
    """A struct that starts with a handle or a format can be given as that alone."""
    first = api.structs[name]["fields"][0]
    kind: str = first["type"]
    return kind if (kind in api.handles or kind == "pawl_format") and not is_array(first) else None


def annotation(api: Api, member: Entry, *, given: bool) -> str:
    """The type of what the program gives, or else gets."""
    name = member["type"]
    if is_array(member):
        has_gaps = "length" in member and (name in api.handles or name in api.structs)
        return f"Sequence[{annotation(api, element(member), given=given)}{' | None' * has_gaps}]"
    if is_text(member):
        return "StrPath" if given and member.get("name") in PATHS else "str"
    if name == "void":
        return "Data" if is_bytes(member) else "int"
    if name in api.structs and given and is_tuple(api, name):
        return f"pawl.{class_name(name)} | Sequence[float]"
    if name in api.structs and given and (first := shorthand(api, name)):
        return f"pawl.{class_name(name)} | pawl.{class_name(first)}"
    if name in api.callbacks:
        return f"callbacks.{class_name(name)}"
    if name.startswith("pawl_"):
        return f"pawl.{class_name(name)}"
    return "float" if name in FLOATS else "bool" if name == "bool" else "int"


def to_c(api: Api, member: Entry, value: str) -> str:
    """The expression may add to a list named `keep`, which must outlive the call."""
    name = member["type"]
    if is_array(member):
        item = element(member)
        if is_text(item):
            value = f'convert.texts({value}, "{member["name"]}")'
        items = f"[{to_c(api, item, 'item')} for item in {value}]"
        if "length" in member and (name in api.handles or name in api.structs):
            empty = f"raw.{name}()" if name in api.structs else "0"
            items = f"[{empty} if item is None else {to_c(api, item, 'item')} for item in {value}]"
        item_type = ctype(api, item).replace("pawl_", "raw.pawl_")
        return f'convert.array({item_type}, {items}, {member.get("length")}, "{member["name"]}")'
    if is_text(member):
        return f"convert.text({value})"
    if name in api.handles:
        return f"id_of({value})"
    if name in api.structs:
        return f"{short(name)}_to_c({value}, keep)"
    if name in api.enums:
        return f"convert.{api.integer(name)}(convert.member({value}, enums.{class_name(name)}))"
    if integer := "uint64" if name == "void" else api.integer(name):
        return f"convert.{integer}({value})"
    return f"bool({value})" if name == "bool" else value


def from_c(api: Api, member: Entry, value: str, owner: str) -> str:
    """Handles among it are borrowed from `owner`."""
    name = member["type"]
    if is_array(member):
        if "count" in member:
            value = f"{value}[: struct.{member['count']}]"
        elif name.startswith("pawl_"):
            value = f"convert.trimmed({value})"
        return f"[{from_c(api, element(member), 'item', owner)} for item in {value}]"
    if is_text(member):
        result = f"convert.string({value})"
    elif name == "pawl_device":
        result = f"device_of({owner})"
    elif name in api.handles:
        result = f"pawl.{class_name(name)}._wrap({value}, {owner}, owned={member.get('owned', False)})"
    elif name in api.structs:
        result = f"{short(name)}_from_c({value}{'[0]' * member.get('pointers', 0)}, {owner})"
    else:
        result = f"pawl.{class_name(name)}({value})" if name in api.enums else value
    return f"{result} if {value} else None" if member.get("nullable") else result
