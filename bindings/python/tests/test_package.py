"""The installed wheel, its examples and its types."""

import ctypes
import importlib.metadata
import re
import shutil
import sys
from pathlib import Path

import numpy as np

import pawl
from support import output_of, run_python

EXAMPLES = Path(__file__).parents[1] / "examples"
LIBRARY = Path(pawl.__file__).with_name("lib") / "libpawl.so.0"


def test_the_wheel_holds_libraries_and_licences():
    wheel = importlib.metadata.distribution("pawl")
    assert LIBRARY.is_relative_to(sys.prefix)
    assert wheel.version == pawl.__version__
    assert re.search(r"^Tag: cp311-abi3-manylinux_2_\d+_\w+$", wheel.read_text("WHEEL"), re.MULTILINE)
    assert {"libpawl.so.0", "libpawl_glsl.so.0", "py.typed", "LICENSE", "spirv-tools"} <= {f.name for f in wheel.files}
    assert b".pixi" not in Path(pawl._commands.__file__).read_bytes()


def test_the_validation_layer_is_on(gpu):
    assert "libVkLayer_khronos_validation" in Path("/proc/self/maps").read_text()


def test_the_environment_overrides_the_library(tmp_path):
    other = shutil.copy(LIBRARY, tmp_path / "other.so")
    program = """
        import pathlib, pawl
        pawl.compile_glsl(source="#version 450\\nvoid main() {}", stage=pawl.GlslStage.COMPUTE)
        print(pathlib.Path("/proc/self/maps").read_text())
    """
    loaded = output_of(program, PAWL_LIBRARY=str(other))
    assert str(other) in loaded and str(LIBRARY) not in loaded
    failed = run_python("-c", "import pawl", PAWL_LIBRARY=str(tmp_path / "missing.so"))
    assert re.search("ImportError: .*missing.so", failed.stderr)


def test_the_raw_layer_takes_the_same_handles(gpu):
    buffer = gpu.create_buffer(size=12, label="mesh")
    desc = pawl.raw.pawl_buffer_describe(buffer.id)
    assert (desc.size, desc.label, ctypes.sizeof(desc)) == (12, b"mesh", 72)
    assert not hasattr(buffer.describe(), "reserved")


def test_compute_example():
    done = run_python(EXAMPLES / "compute.py")
    assert (done.returncode, done.stdout, done.stderr) == (0, "1 4 9 16 25 36 49 64\n", "")


def test_triangle_example(tmp_path):
    done = run_python(EXAMPLES / "triangle.py", folder=tmp_path)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    pixels = np.frombuffer((tmp_path / "triangle.ppm").read_bytes().partition(b"\n")[2], np.uint8).reshape(512, 512, 3)
    assert [pixels[y, x].argmax() for y, x in [(90, 256), (430, 60), (430, 450)]] == [0, 1, 2]
    area = 0.5 * (1.6 * 256) * (1.4 * 256)
    assert abs(pixels.any(axis=2).sum() - area) < 512


def test_mypy_takes_the_examples_and_finds_mistakes(tmp_path):
    (tmp_path / "user.py").write_text(
        "import pawl\n"
        "async def main(gpu: pawl.Device, frame: pawl.Frame) -> int:\n"
        "    buffer = gpu.create_buffer(sise=4)\n"
        "    frame.read_texture(buffer)\n"
        "    frame.compute().dispatch('1')\n"
        "    return (await frame.read_buffer(buffer)).size\n"
    )
    done = run_python("-m", "mypy", "--strict", "user.py", EXAMPLES, folder=tmp_path)
    assert re.findall(r"^(.*): error", done.stdout, re.MULTILINE) == ["user.py:3", "user.py:4", "user.py:5"]
