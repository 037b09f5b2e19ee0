"""Squares numbers on the GPU, through ctypes alone: compute.py LIBRARY SQUARE.spv"""

import sys
from ctypes import CDLL, Structure, byref, c_char_p, c_size_t, c_uint8, c_uint32, c_uint64, c_void_p, sizeof
from pathlib import Path
from typing import Any

LAYOUT = 1  # pawl_version() // 1000 for 0.1, whose structs these are
BUFFER_STORAGE = 1 << 3
WHOLE = FOREVER = c_uint64(2**64 - 1)


class Handle(Structure):
    _fields_ = [("id", c_uint64)]


class Error(Structure):
    _fields_ = [("status", c_uint32), ("rule", c_char_p), ("message", c_char_p)]


class ErrorHandler(Structure):
    _fields_ = [("call", c_void_p), ("user", c_void_p)]


class BufferDesc(Structure):
    _fields_ = [("label", c_char_p), ("size", c_uint64), ("usage", c_uint64), ("data", c_char_p), ("host", c_void_p)]


class ShaderDesc(Structure):
    _fields_ = [
        ("label", c_char_p),
        ("spirv", c_char_p),
        ("spirv_size", c_size_t),
        ("entry", c_char_p),
        ("wgsl", c_char_p),
    ]


class PipelineDesc(Structure):
    _fields_ = [("label", c_char_p), ("compute", Handle), ("defaults", c_uint8 * 672)]


class PawlError(Exception):
    def __init__(self, error: Error) -> None:
        super().__init__(error.message.decode(errors="replace"))
        self.rule: str = error.rule.decode()


class Pawl:
    """The library, for the thread that loads it. Both kinds of call raise PawlError."""

    def __init__(self, path: str) -> None:
        self.library = CDLL(path)
        layout = self.library.pawl_version() // 1000
        if layout != LAYOUT:
            raise ImportError(f"{path} is pawl {layout // 1000}.{layout % 1000}, and this binding fits only 0.1")
        self.raw(ErrorHandler, "set_error_handler", ErrorHandler())  # exceptions take the place of stderr

    def raw(self, result: type, name: str, *arguments: object) -> Any:  # noqa: ANN401 (it is a `result`)
        function = getattr(self.library, f"pawl_{name}")
        function.restype = result
        return function(*arguments)

    def make(self, name: str, *arguments: object) -> Handle:
        handle: Handle = self.raw(Handle, name, *arguments)
        if not handle.id:
            raise PawlError(self.raw(Error, "last_error"))
        return handle

    def do(self, name: str, *arguments: object) -> None:
        if self.raw(c_uint32, name, *arguments) > 1:  # past PAWL_OK and PAWL_PENDING
            raise PawlError(self.raw(Error, "last_error"))


def square(pawl: Pawl, spirv: bytes, numbers: list[int]) -> list[int]:
    """The shader takes eight numbers."""
    data = (c_uint32 * len(numbers))(*numbers)
    gpu = pawl.make("device_create", None)
    try:
        buffer = pawl.make(
            "buffer_create", gpu, byref(BufferDesc(b"numbers", sizeof(data), BUFFER_STORAGE, bytes(data)))
        )
        shader = pawl.make("shader_create", gpu, byref(ShaderDesc(b"square", spirv, len(spirv))))
        pipeline = pawl.make("pipeline_create", gpu, byref(PipelineDesc(compute=shader)))

        frame = pawl.make("frame_begin", gpu)
        compute = pawl.make("compute_begin", frame, b"square")
        pawl.do("bind_pipeline", compute, pipeline)
        pawl.do("bind_buffer", compute, 0, buffer, c_uint64(0), WHOLE)
        pawl.do("dispatch", compute, 1, 1, 1)
        pawl.do("pass_end", compute)
        ticket = pawl.make("read_buffer", frame, buffer, c_uint64(0), WHOLE)
        pawl.do("frame_submit", frame, None)
        pawl.do("ticket_read", ticket, data, c_size_t(sizeof(data)), FOREVER)
    finally:
        pawl.do("device_destroy", gpu)
    return list(data)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    print(*square(Pawl(sys.argv[1]), Path(sys.argv[2]).read_bytes(), [1, 2, 3, 4, 5, 6, 7, 8]))
