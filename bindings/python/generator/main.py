"""Writes the generated modules of the package: main.py PAWL_JSON PACKAGE_FOLDER"""

import sys
from pathlib import Path

import calls
import enums
import raw
import structs
from api import Api


def main(description: Path, package: Path) -> None:
    api = Api(description)
    methods = calls.methods_of(api)
    given = calls.HAND_GIVEN | {parameter["type"] for method in methods for parameter in method.inputs}
    got = calls.HAND_GOT | {result["type"] for method in methods for result, _ in method.results()}
    modules = {
        "raw.py": raw.write(api),
        "_enums.py": enums.write(api),
        "_structs.py": structs.write(api, given, got),
        "_calls.py": calls.write(api, methods),
    }
    for name, lines in modules.items():
        (package / name).write_text("\n".join(["# Generated from pawl.json.", *lines, ""]), encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
