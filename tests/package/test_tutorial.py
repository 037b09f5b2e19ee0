"""The tutorial's program prints what its page says, and so does the mistake that the page suggests."""

import os
import re
import subprocess
import unittest

from tools import ROOT

PAGE = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
PICTURES, MESSAGE = re.findall(r"^```text\n(.*?)^```", PAGE, flags=re.DOTALL | re.MULTILINE)


class Tutorial(unittest.TestCase):
    def test_pictures(self) -> None:
        result = subprocess.run(os.environ["BARS"], text=True, capture_output=True, check=False)
        self.assertEqual((result.returncode, result.stdout), (0, f"{PICTURES}\n"), result.stderr)

    def test_mistake(self) -> None:
        result = subprocess.run(os.environ["BARS_MISTAKE"], text=True, capture_output=True, check=False)
        self.assertEqual((result.returncode, result.stdout), (1, ""))
        self.assertEqual(result.stderr.split(), MESSAGE.split())


if __name__ == "__main__":
    unittest.main()
