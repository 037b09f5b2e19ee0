"""msvc.py COMPILE_COMMANDS checks the C files and flags that CMake would give cl.exe, with clang-cl in its place.

clang-cl takes much that cl.exe does not. Its pedantic warnings find the syntax; this finds the names and the flags.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
OWN_FOLDERS = [ROOT / name for name in ("src", "include", "tools")]

TAKEN_BY_CL = ["keyword-macro", "language-extension-token", "microsoft", "overlength-strings", "pragma-pack"]
STRICT = ["/WX", "-Wpedantic", "-Wgnu", "-Wvla", *(f"-Wno-{warning}" for warning in TAKEN_BY_CL)]

FOREIGN = re.compile(
    r"""
    # Names with two underscores, but for those that cl.exe documents.
    \b__(?!(func__|FILE__|LINE__|VA_ARGS__|cplusplus|typeof__|declspec|stdcall|forceinline|assume|umulh|m128i)\b)\w+
    # What clang or Wine's headers have, and Microsoft's do not.
    | \b(asm|typeof|max_align_t|aligned_alloc|ssize_t|pid_t|mode_t|PATH_MAX|S_ISREG|S_ISDIR)\b
    | \b(strndup|strtok_r|memmem|usleep|nanosleep|clock_gettime|setenv|realpath)\b
    | <(unistd|strings|dirent|getopt|pthread|dlfcn|poll|sys/(time|wait|mman|param))\.h>
    # Qualifiers in an array parameter, and other compilers' pragmas.
    | \[\s*(static|restrict|const)\b | \#\s*pragma\s+(GCC|clang)
    """,
    re.VERBOSE,
)
TEXT = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|/\*.*?\*/""")
# cl.exe also takes its own options with a dash.
GNU_FLAG = re.compile(r"-(W[a-z]|f|m|pedantic|std=)")


def foreign_names(preprocessed: str, folder: str) -> list[str]:
    """Searches those lines of the project's own files that the preprocessor has kept."""
    found, path, number, is_own = [], Path(), 0, False
    for line in preprocessed.splitlines():
        number += 1
        if marker := re.match(r'#(?:line)? (\d+) "(.*)"', line):
            path, number = Path(os.path.normpath(Path(folder, marker[2]))), int(marker[1]) - 1
            is_own = any(own in path.parents for own in OWN_FOLDERS)
        elif is_own and (name := FOREIGN.search(TEXT.sub("", line))):
            found.append(f"{path}:{number}: MSVC has no `{name[0]}`; see src/util/compiler.h")
    return found


def check(entry: dict[str, str]) -> list[str]:
    words = shlex.split(entry["command"])
    problems = [f"cl.exe has no flag {word}" for word in words if GNU_FLAG.match(word)]
    if not entry["file"].endswith(".c"):
        return problems
    options = [word for word in words if not re.match(r"/F[od]|/FS|[-/]c$|--$|/showIncludes", word)]
    options.remove(entry["file"])

    def run(*more: str) -> subprocess.CompletedProcess[str]:
        command = [*options, *more, "--", entry["file"]]
        return subprocess.run(command, cwd=entry["directory"], capture_output=True, text=True, check=False)

    for result in (run("/Zs", *STRICT), listing := run("/E", "/clang:-fdirectives-only", "/clang:-dI")):
        if result.returncode:
            return [*problems, result.stderr]
    return problems + foreign_names(listing.stdout, entry["directory"])


if __name__ == "__main__":
    entries = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        sys.exit("\n".join(sorted({problem for problems in pool.map(check, entries) for problem in problems})) or 0)
