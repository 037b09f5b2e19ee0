"""Writes bindings/pawl.json from the headers, unless that would break programs built with a release.

--check changes nothing, and fails if the file is stale too. --release also promises all that the file has now.
"""

import json
import sys
from pathlib import Path

from compatibility import breaks, promises
from describe import Entry, describe

ROOT = Path(__file__).resolve().parents[2]
DESCRIPTION = ROOT / "bindings/pawl.json"
RELEASED = ROOT / "bindings/released.txt"


def as_json(value: object, depth: int = 0) -> str:
    """Each item of a list has a line of its own, so that a change is easy to read."""
    if isinstance(value, list) and value:
        return "[" + ",".join(f"\n{' ' * (depth + 1)}{as_json(item, depth + 1)}" for item in value) + "]"
    if isinstance(value, dict):
        return "{" + ", ".join(f'"{key}": {as_json(item, depth)}' for key, item in value.items()) + "}"
    return json.dumps(value)


def main() -> None:
    if sys.argv[1:] not in ([], ["--check"], ["--release"]):
        sys.exit(__doc__)
    api: Entry = describe(ROOT / "include")
    if found := breaks(RELEASED.read_text(encoding="utf-8").splitlines(), api):
        sys.exit("\n".join(["The headers would break programs that were built with a release.", *found]))
    text = as_json(api) + "\n"
    if "--check" not in sys.argv:
        DESCRIPTION.write_text(text, encoding="utf-8")
    elif text != DESCRIPTION.read_text(encoding="utf-8"):
        sys.exit("bindings/pawl.json is stale. Renew it with: ./run api")
    if "--release" in sys.argv:
        RELEASED.write_text("".join(f"{line}\n" for line in promises(api)), encoding="utf-8")


if __name__ == "__main__":
    main()
