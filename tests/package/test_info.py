"""pawl-info, run as a user runs it."""

import json
import os
import re
import subprocess
import unittest

BACKENDS = os.environ["PAWL_BACKENDS"].split(",")
NO_DRIVER = {"VK_DRIVER_FILES": os.devnull, "VK_ADD_DRIVER_FILES": "", "PAWL_BACKEND": "vulkan"}


def info(*options: str, **variables: str) -> subprocess.CompletedProcess[str]:
    command = [os.environ["PAWL_INFO"], *options]
    return subprocess.run(command, env=os.environ | variables, text=True, capture_output=True, check=False)


class Info(unittest.TestCase):
    def test_json_describes_an_adapter_of_each_back_end(self) -> None:
        result = info("--json")
        self.assertEqual(result.returncode, 0, result.stderr)
        report = json.loads(result.stdout)
        self.assertIsNone(report["problem"])
        self.assertEqual({adapter["backend"] for adapter in report["adapters"]}, set(BACKENDS))
        for adapter in report["adapters"]:
            self.assertIsNone(adapter["problem"])
            self.assertIn("bc", adapter["features"])
            self.assertGreaterEqual(adapter["limits"]["max_texture_2d"], 4096)
            color, compressed = adapter["formats"]["RGBA8_UNORM"], adapter["formats"]["BC1_UNORM"]
            self.assertEqual(color["abilities"], ["sampled", "filters", "target", "blends", "storage"])
            self.assertLessEqual({1, 4}, set(color["samples"]))
            self.assertEqual(compressed, {"abilities": ["sampled", "filters"], "samples": [1]})

    def test_text_says_what_json_does(self) -> None:
        (adapter, *_) = json.loads(info("--json", PAWL_BACKEND=BACKENDS[0]).stdout)["adapters"]
        text = info(PAWL_BACKEND=BACKENDS[0]).stdout
        self.assertIn(f"\n{BACKENDS[0]}: {adapter['name']} ({adapter['kind']})\n", text)
        self.assertLessEqual({*adapter["features"], *adapter["formats"]}, set(text.split()))
        for name, value in adapter["limits"].items():
            self.assertRegex(text, rf"\n +{name} +{'absent' if value is None else value}\n")

    @unittest.skipUnless("vulkan" in BACKENDS, "needs the Vulkan back end")
    def test_with_no_driver_it_says_what_to_install(self) -> None:
        text, data = info(**NO_DRIVER), info("--json", **NO_DRIVER)
        self.assertEqual((text.returncode, data.returncode), (1, 1))
        report = json.loads(data.stdout)
        self.assertEqual(report["adapters"], [])
        self.assertRegex(report["problem"], "(?i)install.*mesa")
        self.assertIn(report["problem"], text.stdout)

    def test_any_text_stays_text_in_json(self) -> None:
        name = 'a"b\\c\n\té'
        self.assertIn(name, json.loads(info("--json", PAWL_BACKEND=name).stdout)["problem"])

    def test_options(self) -> None:
        self.assertRegex(info("--version").stdout, r"^pawl-info \d+\.\d+\.\d+\n$")
        self.assertIn("--json", info("--help").stdout)
        wrong = info("--jsn")
        self.assertEqual((wrong.returncode, wrong.stdout), (2, ""))
        self.assertIn('no option "--jsn"', wrong.stderr)


class Check(unittest.TestCase):
    def test_every_back_end_passes(self) -> None:
        result = info("--check", VK_INSTANCE_LAYERS="")  # validating thousands of copies takes minutes
        self.assertEqual(result.returncode, 0, result.stdout)
        self.assertNotIn("FAILED", result.stdout)
        for backend in BACKENDS:
            self.assertRegex(result.stdout, rf"\n{backend}: .*\n  driver: ")
        self.assertRegex(result.stdout, r"\n(\d+) of \1 passed\.\n$")

    def test_it_fails_with_no_adapter(self) -> None:
        self.assertEqual(info("--check", **NO_DRIVER).returncode, 1)

    @unittest.skipUnless("vulkan" in BACKENDS, "needs the Vulkan back end")
    def test_it_names_what_a_faulty_driver_gets_wrong(self) -> None:
        layer = {
            "PAWL_BACKEND": "vulkan",
            "VK_ADD_LAYER_PATH": os.environ["PAWL_LAYERS"],
            "VK_INSTANCE_LAYERS": "VK_LAYER_PAWL_wrong",
        }
        # Only merged draws are indirect, so that fault spares the mode with no fast paths.
        for call, with_none, with_all in [
            ("vkCmdDrawIndexedIndirect", set(), {"draws", "blended draws"}),
            ("vkCmdDispatchIndirect", {"dispatches"}, {"dispatches"}),
            ("vkCmdCopyImage", {"texture copies"}, {"texture copies"}),
        ]:
            with self.subTest(call):
                result = info("--check", PAWL_WRONG=call, **layer)
                self.assertEqual(result.returncode, 1, result.stdout)
                _, off, _, forced, *_ = result.stdout.split("  fast paths ")
                failed = [set(re.findall(r"^ +(.+?) +FAILED", mode, re.MULTILINE)) for mode in (off, forced)]
                self.assertEqual(failed, [with_none, with_all])


if __name__ == "__main__":
    unittest.main()
