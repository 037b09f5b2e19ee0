"""python -m javagen PAWL_JSON SOURCES OUT writes into OUT all that the hand-written SOURCES leave to it."""

import json
import sys
from pathlib import Path

from . import handles, raw, values
from .api import Api

IMPORTS = """\
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.*;
import pawl.internal.*;
"""


def main() -> None:
    description, sources, out = map(Path, sys.argv[1:])
    api = Api(json.loads(description.read_text(encoding="utf-8")))
    by_hand = {path.stem for path in (sources / "pawl").glob("*.java")}
    for name, code in [*raw.classes(api), *values.classes(api), *handles.classes(api, by_hand)]:
        package = name.rpartition(".")[0]
        path = out / f"{name.replace('.', '/')}.java"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"// Generated from pawl.json.\npackage {package};\n\n{IMPORTS}\n{code}", encoding="utf-8")


main()
