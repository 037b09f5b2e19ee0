"""layers.py [FOLDER] checks that each include in src/, or in FOLDER, points down the order of its folders."""

import re
import sys
from pathlib import Path, PurePosixPath

# For each part: the other parts that it may include, and its own folders, lowest first. "." is the files that lie
# directly in a folder, so the part "." is the seam.
PARTS = {
    "util": ("", "."),
    "rules": ("", "."),
    "spirv": ("util", ". ir load harden debug reflect merge webgpu sdl"),
    "glsl": ("util spirv", "."),
    ".": ("util spirv", "."),
    "portable": ("util spirv .", "."),
    "core": (
        "util rules spirv . portable",
        "base timeline resource pipeline record readback copy present submit create device",
    ),
    "vulkan": ("util spirv .", "device resource pipeline replay fast pass present interop ."),
    "webgpu": ("util spirv . portable", ". browser"),
    "sdl": ("util spirv . portable vulkan", "."),
    "interop": ("util . core vulkan webgpu sdl", "."),
    "kit": ("util rules .", "."),
}


def locate(path: str) -> tuple[str, str]:
    """The part and the folder of a path under src/."""
    folders = PurePosixPath(path).parent.parts
    return folders[0] if folders else ".", "/".join(folders[1:]) or "."


def is_listed(path: str) -> bool:
    part, folder = locate(path)
    return part in PARTS and folder in PARTS[part][1].split()


def may_include(path: str, header: str) -> bool:
    (part, folder), (header_part, header_folder) = locate(path), locate(header)
    others, folders = (words.split() for words in PARTS[part])
    return header_folder in folders[: folders.index(folder) + 1] if header_part == part else header_part in others


def check(root: Path) -> list[str]:
    problems = []
    for file in sorted(file for file in root.rglob("*") if file.suffix in {".c", ".cpp", ".h"}):
        path = file.relative_to(root).as_posix()
        if not is_listed(path):
            problems.append(f"{path}: its folder is not in scripts/layers.py")
            continue
        for header in re.findall(r'^\s*#\s*include "(.+?)"', file.read_text(encoding="utf-8"), re.MULTILINE):
            if ".." in header or ((root / header).exists() and not may_include(path, header)):
                problems.append(f'{path}: "{header}" is not below it in scripts/layers.py')
    return problems


if __name__ == "__main__":
    sys.exit("\n".join(check(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent.parent / "src")) or 0)
