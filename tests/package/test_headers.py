"""The public headers, as a C or C++ program and a binding need them."""

import re
import unittest

from tools import LANGUAGES, ROOT, compile_text

HEADERS = {
    path.name: re.sub(r"/\*.*?\*/", "", path.read_text(encoding="utf-8"), flags=re.DOTALL)
    for path in sorted((ROOT / "include/pawl").glob("*.h"))
}


def find_all(pattern: str) -> set[str]:
    return {name for text in HEADERS.values() for name in re.findall(pattern, text, flags=re.MULTILINE)}


class Headers(unittest.TestCase):
    def test_each_compiles_alone_and_twice(self) -> None:
        for name in HEADERS:
            for language in LANGUAGES:
                with self.subTest(name, language=language):
                    compile_text(language, f"#include <pawl/{name}>\n" * 2, "-fsyntax-only")

    def test_stored_shader_headers_compile_without_a_warning(self) -> None:
        for language in LANGUAGES:
            for name in ("plain.v1", "web.v1"):
                compile_text(language, f'#include "{ROOT}/tests/api/stored/{name}"\n', "-fsyntax-only")

    def test_inline_functions_are_only_in_conveniences(self) -> None:
        inline = {name for name, text in HEADERS.items() if re.search(r"\binline\b", text)}
        self.assertEqual(inline, {"cxx.h", "glfw.h", "scope.h", "sdl3.h"})

    def test_enums_have_32_bits_even_where_the_compiler_shortens_them(self) -> None:
        enums = find_all(r"^typedef enum (\w+)")
        self.assertIn("pawl_status", enums)
        checks = "".join(f'_Static_assert(sizeof({name}) == 4, "{name}");\n' for name in enums)
        includes = "".join(f"#include <pawl/{name}>\n" for name, text in HEADERS.items() if "typedef enum" in text)
        compile_text("c", includes + checks, "-fsyntax-only", "-fshort-enums")

    def test_cxx_can_pass_every_description_as_a_temporary(self) -> None:
        takers = find_all(r"^(?:PAWL_API|static inline) [^;(]*?(\w+)\([^;{]*?const pawl_\w+_desc \*\w+\)")
        self.assertEqual(takers, find_all(r"^PAWL_BY_REFERENCE\((\w+)\)"), "add PAWL_BY_REFERENCE, as in cxx.h")


if __name__ == "__main__":
    unittest.main()
