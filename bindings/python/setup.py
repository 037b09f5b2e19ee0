"""The extension, which pyproject.toml cannot describe. It keeps to Python's stable ABI, so one wheel serves all."""

from setuptools import Extension, setup

commands = Extension(
    "pawl._commands",
    ["_commands.c"],
    include_dirs=["include"],
    define_macros=[("Py_LIMITED_API", "0x030B0000")],
    py_limited_api=True,
    extra_objects=["src/pawl/lib/libpawl.so.0"],
    runtime_library_dirs=["$ORIGIN/lib"],
)
setup(ext_modules=[commands], options={"bdist_wheel": {"py_limited_api": "cp311"}})
