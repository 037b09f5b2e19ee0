"""Writes the generated modules of the package: main.py PAWL_JSON PROJECT_FOLDER"""

import sys
from pathlib import Path

import calls
import commands
import enums
import raw
import structs
from api import Api


def main(description: Path, project: Path) -> None:
    api = Api(description)
    methods = calls.methods_of(api)
    given = calls.HAND_GIVEN | {parameter["type"] for method in methods for parameter in method.inputs}
    got = calls.HAND_GOT | {result["type"] for method in methods for result, _ in method.results()}
    modules = {
        "src/pawl/raw.py": raw.write(api),
        "src/pawl/_enums.py": enums.write(api),
        "src/pawl/_structs.py": structs.write(api, given, got),
        "src/pawl/_calls.py": calls.write(api, methods),
        "_commands.c": commands.write_c(api),
        "src/pawl/_commands.pyi": commands.write_hints(api),
    }
    for name, lines in modules.items():
        heading = f"{'//' if name.endswith('.c') else '#'} Generated from pawl.json."
        (project / name).write_text("\n".join([heading, *lines, ""]), encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
