"""pawl-shader --reflect --json, read as a program reads it."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from tools import run

FRAGMENT = """#version 450
#extension GL_EXT_nonuniform_qualifier : require
struct Light { vec3 color; float reach; };
layout(constant_id = 7) const int STEPS = 2;
layout(binding = 0) uniform Look { layout(row_major) mat2x3 turn; Light lights[2]; } look;
layout(set = 1, binding = 2) uniform samplerCube skies[];
layout(location = 3) flat in uvec2 which;
layout(location = 0) out vec4 color;
void main() { color = texture(skies[nonuniformEXT(which.x)], look.lights[STEPS - 1].color + look.turn[0]); }
"""
FLOAT = {"kind": "scalar", "size": 4, "scalar": "float"}


def reflect(source, *options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "a.frag")
        path.write_text(source, encoding="utf-8")
        return json.loads(run(os.environ["PAWL_SHADER"], path, "--reflect", "--json", *options))


class Reflect(unittest.TestCase):
    def test_describes_the_interface(self):
        shader = reflect(FRAGMENT)
        self.assertEqual((shader["stage"], shader["entry"]), ("fragment", "main"))
        self.assertIn("tables", shader["features"])
        self.assertEqual(shader["inputs"], [{"name": "which", "location": 3, "scalar": "uint", "components": 2}])
        self.assertEqual(shader["constants"], [{"name": "STEPS", "id": 7, "scalar": "sint", "bits": 32}])
        look, skies = shader["slots"]
        self.assertEqual((skies["slot"], skies["kind"], skies["count"]), (258, "texture_sampler", 0))
        self.assertEqual(skies["texture_kind"], "cube")
        self.assertEqual((look["kind"], look["size"]), ("uniforms", 80))
        turn, lights = look["block"]["members"]
        row = {"kind": "vector", "size": 8, "count": 2, "stride": 4, "element": FLOAT}
        matrix = {"kind": "matrix", "size": 40, "row_major": True, "count": 3, "stride": 16, "element": row}
        self.assertEqual(turn, {"name": "turn", "offset": 0, "type": matrix})
        self.assertEqual((lights["offset"], lights["type"]["count"], lights["type"]["stride"]), (48, 2, 16))
        self.assertEqual(lights["type"]["element"]["members"][1], {"name": "reach", "offset": 12, "type": FLOAT})

    def test_size_counts_the_gap_before_an_array_without_a_count(self):
        source = "#version 450\nlayout(binding = 0) buffer List { uint count; vec4 items[]; };\nvoid main() {}\n"
        (slot,) = reflect(source, "--stage", "comp")["slots"]
        self.assertEqual((slot["size"], slot["stride"]), (16, 16))

    def test_shader_with_nothing_has_empty_lists(self):
        shader = reflect("#version 450\nvoid main() {}\n", "--stage", "comp")
        self.assertEqual(shader["workgroup"], [1, 1, 1])
        self.assertEqual([shader[key] for key in ("features", "slots", "inputs", "outputs", "constants")], [[]] * 5)

    def test_names_stay_text(self):
        with tempfile.TemporaryDirectory() as folder:
            source, module = Path(folder, "a.frag"), Path(folder, "a.spv")
            source.write_text(FRAGMENT, encoding="utf-8")
            run(os.environ["PAWL_SHADER"], source, "-o", module)
            module.write_bytes(module.read_bytes().replace(b"which", '"\\\né'.encode()))
            shader = json.loads(run(os.environ["PAWL_SHADER"], module, "--reflect", "--json"))
        self.assertEqual(shader["inputs"][0]["name"], '"\\\né')

    def test_json_alone_is_a_mistake(self):
        result = subprocess.run([os.environ["PAWL_SHADER"], "a.frag", "--json"], capture_output=True, check=False)
        self.assertEqual((result.returncode, result.stdout), (2, b""))


if __name__ == "__main__":
    unittest.main()
