"""Loads the native libraries: the wheel's own, or the build that PAWL_LIBRARY names."""

import ctypes as c
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

_BUNDLED = Path(__file__).with_name("lib") / "libpawl.so.0"
_PATH = Path(os.environ.get("PAWL_LIBRARY") or _BUNDLED).absolute()

try:
    _library = c.CDLL(str(_PATH))
except OSError as error:
    raise ImportError(f"pawl's library cannot be loaded: {error}") from error


def require_version(least: int) -> None:
    version = _library.pawl_version()
    if version < least:
        found, needed = (f"{v // 1_000_000}.{v // 1000 % 1000}.{v % 1000}" for v in (version, least))
        raise ImportError(f"{_PATH} is pawl {found}, and this package needs {needed} or later")


@cache
def _glsl_library() -> c.CDLL:
    """The compiler is large, so it is loaded at its first use. The wheel's serves a build that has none beside it."""
    own, bundled = (path.with_name("libpawl_glsl.so.0") for path in (_PATH, _BUNDLED))
    return c.CDLL(str(own if own.exists() else bundled))


def _bind(library: c.CDLL, name: str, result: type | None, parameters: tuple[type, ...]) -> Callable[..., Any]:
    found = library[name]
    found.restype, found.argtypes = result, parameters
    return found


def function(library: str, name: str, result: type | None, *parameters: type) -> Callable[..., Any]:
    if library == "pawl" and hasattr(_library, name):
        return _bind(_library, name, result, parameters)
    # A build may leave functions out, as one without Vulkan does. Only calling them fails.
    is_glsl = library == "pawl_glsl"
    return lambda *arguments: _bind(_glsl_library() if is_glsl else _library, name, result, parameters)(*arguments)
