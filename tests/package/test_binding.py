"""examples/python/compute.py"""

import ctypes
import os
import sys
import tempfile
import unittest
from pathlib import Path

import compute
from tools import ROOT, compile_text, run

LIBRARY = os.environ["PAWL_LIBRARY"]


class Binding(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def test_numbers_come_back_squared(self) -> None:
        spirv = self.folder / "square.spv"
        run(os.environ["PAWL_SHADER"], ROOT / "examples/shaders/square.comp", "-o", spirv)
        self.assertEqual(run(sys.executable, compute.__file__, LIBRARY, spirv), "1 4 9 16 25 36 49 64\n")

    def test_a_missing_handle_is_an_exception(self) -> None:
        with self.assertRaisesRegex(compute.PawlError, 'pawl_buffer_create: .*"numbers"') as caught:
            compute.square(compute.Pawl(LIBRARY), b"", [])
        self.assertEqual(caught.exception.rule, "buffer.empty")

    def test_a_status_is_an_exception(self) -> None:
        with self.assertRaises(compute.PawlError) as caught:
            compute.Pawl(LIBRARY).do("dispatch", compute.Handle(), 1, 1, 1)
        self.assertEqual(caught.exception.rule, "handle.none")

    def test_another_version_is_refused(self) -> None:
        other = self.folder / "libother.so"
        compile_text("c", "unsigned pawl_version(void) { return 2003004; }", "-shared", "-fPIC", "-o", other)
        with self.assertRaisesRegex(ImportError, r"is pawl 2\.3,"):
            compute.Pawl(str(other))

    def test_structs_are_those_of_the_headers(self) -> None:
        structs: dict[str, type[ctypes.Structure]] = {
            "pawl_buffer": compute.Handle,
            "pawl_error": compute.Error,
            "pawl_error_handler": compute.ErrorHandler,
            "pawl_buffer_desc": compute.BufferDesc,
            "pawl_shader_desc": compute.ShaderDesc,
            "pawl_pipeline_desc": compute.PipelineDesc,
        }
        facts = [f"PAWL_BUFFER_STORAGE == {compute.BUFFER_STORAGE}"]
        for name, struct in structs.items():
            facts.append(f"sizeof({name}) == {ctypes.sizeof(struct)}")
            fields = (field[0] for field in struct._fields_ if field[0] != "defaults")
            facts += (f"offsetof({name}, {field}) == {getattr(struct, field).offset}" for field in fields)
        checks = "".join(f'_Static_assert({fact}, "{fact}");\n' for fact in facts)
        compile_text("c", f"#include <pawl/pawl.h>\n{checks}", "-fsyntax-only")


if __name__ == "__main__":
    unittest.main()
