"""The check that includes point one way."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from tools import ROOT


def passes(path: str, header: str) -> bool:
    with tempfile.TemporaryDirectory() as root:
        for name, text in ((header, ""), (path, f'#include "{header}"\n')):
            Path(root, name).parent.mkdir(parents=True, exist_ok=True)
            Path(root, name).write_text(text, encoding="utf-8")
        result = subprocess.run([sys.executable, ROOT / "scripts/layers.py", root], capture_output=True, text=True)
    assert bool(result.returncode) == result.stderr.startswith(path), result.stderr
    return not result.returncode


class Layers(unittest.TestCase):
    def test_includes_point_down_or_stay_in_their_folder(self) -> None:
        self.assertTrue(passes("vulkan/pass/a.c", "vulkan/device/b.h"))
        self.assertTrue(passes("vulkan/pass/a.c", "vulkan/pass/b.h"))
        self.assertTrue(passes("vulkan/a.c", "backend.h"))

    def test_up_and_sideways_are_refused(self) -> None:
        self.assertFalse(passes("vulkan/device/a.c", "vulkan/pass/b.h"))
        self.assertFalse(passes("util/a.h", "backend.h"))
        self.assertFalse(passes("vulkan/a.c", "core/base/b.h"))

    def test_a_new_folder_must_be_listed(self) -> None:
        self.assertFalse(passes("vulkan/new/a.c", "util/b.h"))


if __name__ == "__main__":
    unittest.main()
