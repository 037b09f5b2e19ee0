"""pawl.json and the stable ABI: that the file is true, and that the library and its checker keep the promises."""

import copy
import ctypes
import json
import os
import sys
import unittest

from compatibility import breaks, promises

from tools import ROOT, compile_text, run

API = json.loads((ROOT / "bindings/pawl.json").read_text(encoding="utf-8"))
STRUCTS = {struct["name"]: struct for struct in API["structs"]}
FUNCTIONS = {function["name"]: function for function in API["functions"]}


def find(entries, name):
    return next(entry for entry in entries if entry["name"] == name)


class Description(unittest.TestCase):
    def test_is_current_and_keeps_what_was_released(self):
        run(sys.executable, "-B", ROOT / "scripts/api/main.py", "--check")

    def test_has_every_exported_function_under_its_library(self):
        for library in ("pawl", "pawl_glsl"):
            path = os.environ[f"{library.upper()}_LIBRARY"]
            exported = run(os.environ["NM"], "--dynamic", "--defined-only", "--format=just-symbols", path).split()
            self.assertEqual(set(exported), {name for name, f in FUNCTIONS.items() if f["library"] == library})

    def test_layouts_and_values_are_those_of_the_c_compiler(self):
        truths = [f"{c['name']} == {c['value']}u" for c in API["constants"] if c["type"] != "float"]
        truths += [f"{v['name']} == {v['value']}u" for group in API["enums"] + API["masks"] for v in group["values"]]
        for name in STRUCTS.keys() - {"pawl_vulkan_features_others"}:  # which has no name in C
            struct = STRUCTS[name]
            truths.append(f"sizeof({name}) == {struct['size']}")
            truths += [f"offsetof({name}, {field['name']}) == {field['offset']}" for field in struct["fields"]]
        includes = "".join(f"#include <pawl/{header}>\n" for header in {f["header"] for f in FUNCTIONS.values()})
        compile_text("c", includes + "".join(f'_Static_assert({t}, "{t}");\n' for t in truths), "-fsyntax-only")

    def test_counts_name_a_neighbour_and_no_bytes_lack_one(self):
        lists = [call["parameters"] for call in API["functions"] + API["callbacks"]]
        opaque = {"user", "state", "memory", "parameters", "display", "handle", "sdl_window"}
        for members in lists + [struct["fields"] for struct in API["structs"]]:
            for member in members:
                if "count" in member:
                    self.assertNotIn("pointers", find(members, member["count"]))
                elif (member["type"], member.get("pointers")) == ("void", 1):
                    self.assertIn(member["name"], opaque)

    def test_says_who_owns_what(self):
        self.assertIn("owned", FUNCTIONS["pawl_texture_view"]["result"])
        self.assertIn("borrowed", FUNCTIONS["pawl_ticket_buffer"]["result"])
        self.assertIn("borrowed", find(FUNCTIONS["pawl_surface_acquire"]["parameters"], "texture"))
        self.assertIn("owned", find(parameters(API, "pawl_ticket_fn"), "ticket"))
        self.assertIn("owned", find(parameters(API, "pawl_glsl_compile"), "result"))
        self.assertIn("kept", find(parameters(API, "pawl_ticket_then"), "user"))
        self.assertNotIn("kept", find(parameters(API, "pawl_frame_uses"), "user"))
        for handle in API["handles"]:
            if handle["release"]:
                self.assertIn("ended", FUNCTIONS[handle["release"]]["parameters"][0])

    def test_says_what_is_written(self):
        written = {
            "pawl_trace_json": ["json"],
            "pawl_frame_uses": ["cursor"],
            "pawl_ticket_read": ["out"],
            "pawl_measure_fn": ["width", "height"],
            "pawl_allocator_resize_fn": [],
            "pawl_sdl_commands_fn": [],
        }
        for name, expected in written.items():
            self.assertEqual([p["name"] for p in parameters(API, name) if "written" in p], expected)
        self.assertEqual([f["name"] for s in API["structs"] for f in s["fields"] if "written" in f], ["times"])


def buffer_fields(api):
    return find(api["structs"], "pawl_buffer_desc")["fields"]


def parameters(api, name):
    return find(api["functions"] + api["callbacks"], name)["parameters"]


def field_of(api, struct, name):
    return find(find(api["structs"], struct)["fields"], name)


def swap_counts(api):
    draw = parameters(api, "pawl_draw")
    draw[1], draw[2] = draw[2], draw[1]


def grow(api):
    fields = buffer_fields(api)
    fields.insert(-1, {"name": "priority", "type": "uint32_t", "offset": fields[-1]["offset"]})
    fields[-1] |= {"offset": fields[-1]["offset"] + 8, "length": fields[-1]["length"] - 1}


def add_format(api):
    values = find(api["enums"], "pawl_format")["values"]
    values.insert(-1, {"name": "PAWL_FORMAT_NEW", "value": values[-1]["value"]})
    values[-1]["value"] += 1


def use_padding(api):
    fields = find(api["structs"], "pawl_ring_desc")["fields"]
    fields.insert(-1, {"name": "flags", "type": "uint32_t", "offset": find(fields, "slots")["offset"] + 4})


class Checker(unittest.TestCase):
    def breaks_after(self, change):
        changed = copy.deepcopy(API)
        change(changed)
        return breaks(list(promises(API)), changed)

    def test_allows_growth(self):
        for change in (
            grow,
            add_format,
            lambda api: parameters(api, "pawl_blit")[1].update(nullable=True),
            lambda api: field_of(api, "pawl_class", "name").update(nullable=True),
            lambda api: parameters(api, "pawl_allocator_resize_fn")[0].pop("nullable"),
        ):
            self.assertEqual(self.breaks_after(change), [])

    def test_refuses_what_would_break_a_program(self):
        changes = {
            "pawl_buffer_desc.size": lambda api: buffer_fields(api)[1].update(offset=0),
            "pawl_buffer_desc has": lambda api: find(api["structs"], "pawl_buffer_desc").update(size=128),
            "pawl_ring_desc.flags": use_padding,
            "PAWL_PENDING": lambda api: find(api["enums"], "pawl_status")["values"][1].update(value=9),
            "pawl_draw(": lambda api: api["functions"].remove(find(api["functions"], "pawl_draw")),
            "pawl_dispatch(": lambda api: parameters(api, "pawl_dispatch")[1].update(type="uint64_t"),
            "pawl_frame_submit(fence)": lambda api: parameters(api, "pawl_frame_submit")[1].pop("nullable"),
            "pawl_write_buffer(": lambda api: parameters(api, "pawl_write_buffer")[3].update(kept=True),
            "vertices: uint32_t, instances": swap_counts,
            "pawl_lost_fn(message)": lambda api: parameters(api, "pawl_lost_fn")[1].update(nullable=True),
            "pawl_member_info.name": lambda api: field_of(api, "pawl_member_info", "name").update(nullable=True),
            "PAWL_FORMAT_COUNT": lambda api: find(api["enums"], "pawl_format")["values"].pop(),
        }
        for named, change in changes.items():
            (found,) = self.breaks_after(change)
            self.assertIn(named, found)


def reserved_bytes(name, start=0):
    """The offsets of the first and last reserved byte of a struct, and of each that it nests."""
    for field in STRUCTS[name]["fields"]:
        offset = start + field["offset"]
        if field["name"] == "reserved":
            yield from (offset, start + STRUCTS[name]["size"] - 1)
        elif field["type"] in STRUCTS and "pointers" not in field:
            for i in range(field.get("length", 1)):
                yield from reserved_bytes(field["type"], offset + i * STRUCTS[field["type"]]["size"])


def filled(name, **values):
    memory = ctypes.create_string_buffer(STRUCTS[name]["size"])
    for key, value in values.items():
        ctypes.c_uint32.from_buffer(memory, find(STRUCTS[name]["fields"], key)["offset"]).value = value
    return memory


class Error(ctypes.Structure):
    _fields_ = [("status", ctypes.c_int), ("rule", ctypes.c_char_p), ("rest", ctypes.c_uint64 * 3)]


class NewerProgram(unittest.TestCase):
    """Plays a program whose headers have a field in each reserved word in turn."""

    def call(self, name, *arguments):
        function = getattr(self.libraries[FUNCTIONS[name]["library"]], name)
        function.restype = ctypes.c_uint64
        return ctypes.c_uint64(function(*arguments))

    def setUp(self):
        self.libraries = {name: ctypes.CDLL(os.environ[f"{name.upper()}_LIBRARY"]) for name in ("pawl", "pawl_glsl")}
        self.libraries["pawl"].pawl_last_error.restype = Error
        self.call("pawl_set_error_handler", None, None)
        self.devices = {}
        for value in find(API["enums"], "pawl_backend")["values"][1:]:
            device = self.call("pawl_device_create", filled("pawl_device_desc", backend=value["value"]))
            self.devices[value["name"].rpartition("_")[2].lower()] = device
            self.addCleanup(self.call, "pawl_device_destroy", device)

    def argument(self, function, parameter):
        """One that gets the call as far as the description under test."""
        gpu = self.devices.get(function.split("_")[1], self.devices["vulkan"])
        begin = "pawl_copy_begin" if function == "pawl_blit" else "pawl_compute_begin"
        makers = {
            "pawl_device": lambda: gpu,
            "pawl_frame": lambda: self.call("pawl_frame_begin", gpu),
            "pawl_pass": lambda: self.call(begin, self.call("pawl_frame_begin", gpu), None),
            "pawl_texture": lambda: self.call(
                "pawl_texture_create", gpu, filled("pawl_texture_desc", width=1, height=1)
            ),
            "pawl_graph": lambda: self.call("pawl_graph_create", gpu, None),
            "pawl_primitive": lambda: self.call(
                "pawl_primitive_create", gpu, filled("pawl_primitive_desc", capacity=1)
            ),
        }
        if parameter["type"] in STRUCTS:
            return filled(parameter["type"])
        made = makers.get(parameter["type"], lambda: None)()
        if function == "pawl_graph_encode" and parameter["type"] == "pawl_graph":
            self.call("pawl_graph_compile", made)
        return made

    def test_is_refused_by_every_call_that_takes_a_description(self):
        tried = 0
        for name, function in FUNCTIONS.items():
            taken = [i for i, p in enumerate(function["parameters"]) if p["type"] in STRUCTS and "const" in p]
            # These two take a result, and a real command buffer. A second description is checked as in other calls.
            if not taken or name in ("pawl_glsl_changed", "pawl_sdl_frame_begin"):
                continue
            for offset in reserved_bytes(function["parameters"][taken[0]]["type"]):
                arguments = [self.argument(name, parameter) for parameter in function["parameters"]]
                arguments[taken[0]][offset] = 1
                self.call("pawl_buffer_create", ctypes.c_uint64(0), None)  # so that the latest error is another
                self.call(name, *arguments)
                with self.subTest(name, offset=offset):
                    self.assertEqual(self.libraries["pawl"].pawl_last_error().rule, b"argument.unknown-field")
                tried += 1
        self.assertGreater(tried, 100)


if __name__ == "__main__":
    unittest.main()
