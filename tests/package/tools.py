"""What the tests in this folder share."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LANGUAGES = {"c": ("CC", "-std=c11"), "c++": ("CXX", "-std=c++17")}


def run(*command: object, source: str = "") -> str:
    """The output of a command that must succeed."""
    result = subprocess.run([str(word) for word in command], input=source, text=True, capture_output=True, check=False)
    if result.returncode:
        raise AssertionError(f"{command[0]} failed:\n{result.stdout}{result.stderr}")
    return result.stdout


def compile_text(language: str, source: str, *flags: object) -> str:
    compiler, standard = LANGUAGES[language]
    warnings = ("-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-Wundef", "-pedantic", "-Werror")
    return run(
        os.environ[compiler], standard, *warnings, "-I", ROOT / "include", *flags, "-x", language, "-", source=source
    )
