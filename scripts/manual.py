"""Renews what the manual takes from the code. With --check it changes nothing, and fails if a page is stale.

docs/rules.md comes from the table of rules. In any page, a code block after `<!-- copy of PATH -->` is that file, and
one after `<!-- part of PATH -->` must occur in it. What pawl refuses and takes in shaders comes from src/spirv/.
"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
RULES_PAGE = ROOT / "docs/rules.md"
RULE = re.compile(r'RULE\(\w+,\s*(\w+),\s*"([^"]+)",\s*((?:"(?:[^"\\]|\\.)*"\s*)+)\)')
BLOCK = re.compile(r"(<!-- (copy|part) of (\S+) -->\n```\w*\n)(.*?)(?=^```)", re.DOTALL | re.MULTILINE)
SHADERS = re.compile(r"(?<=<!-- from src/spirv/ -->\n).*?(?=<!-- end -->)", re.DOTALL)
HEADING = """\
# Rules

Every error breaks one of these rules. `pawl_last_error().rule` is its name, which never changes, so programs and tests
can match on it. The message gives the call, the objects and the values, and ends with the advice. A status is short for
`PAWL_ERROR_<status>`. `pawl_rule_at` gives this list at run time.

<!-- ./run manual writes this page from src/rules/. -->

| Rule | Status | Advice |
| --- | --- | --- |
"""


class Rule(NamedTuple):
    name: str
    status: str
    advice: str


def read_rules() -> Iterator[Rule]:
    for part in re.findall(r'#include "(.+)"', (ROOT / "src/rules/table.def").read_text(encoding="utf-8")):
        text = (ROOT / "src" / part).read_text(encoding="utf-8")
        rows = RULE.findall(text)
        if len(rows) != text.count("RULE("):
            sys.exit(f"src/{part} has a row that is not RULE(id, status, name, advice).")
        for status, name, literals in rows:
            yield Rule(name, status, json.loads(re.sub(r'(?<!\\)"\s+"', "", literals)))


def escape(text: str) -> str:
    """Markdown for text whose only markup is `code`."""
    parts = re.split(r"(`[^`]*`)", text)
    parts[::2] = (re.sub(r"([*<\[\\])", r"\\\1", part) for part in parts[::2])
    return "".join(parts).replace("|", r"\|")


def rules_page() -> str:
    return HEADING + "".join(f"| `{r.name}` | {r.status} | {escape(r.advice)} |\n" for r in sorted(read_rules()))


def shader_lists(_: re.Match[str]) -> str:
    refusals = (ROOT / "src/spirv/refusals.def").read_text(encoding="utf-8")
    capabilities = (ROOT / "src/spirv/reflect/capabilities.def").read_text(encoding="utf-8")
    by_feature: dict[str, list[str]] = {}
    for feature, name in re.findall(r"^(?:TAKEN\(|NEEDS\((\w+), )(\w+)\)", capabilities, re.MULTILINE):
        by_feature.setdefault(f"`{feature}`" if feature else "None", []).append(name)
    return (
        "pawl refuses:\n\n"
        + "".join(f"- {escape(text)}\n" for text in re.findall(r'^REFUSAL\(\w+,\s*"(.+)"\)', refusals, re.MULTILINE))
        + "\n| Feature needed | SPIR-V capabilities that pawl takes |\n| --- | --- |\n"
        + "".join(f"| {feature} | {', '.join(names)} |\n" for feature, names in by_feature.items())
        + "\n"
    )


def renew_block(block: re.Match[str]) -> str:
    opening, kind, path, code = block.groups()
    source = (ROOT / path).read_text(encoding="utf-8")
    if kind == "copy":
        return f"{opening}{source}"
    if code not in source:
        sys.exit(f"The manual quotes this, but {path} no longer has it:\n{code}")
    return block[0]


def main() -> None:
    if sys.argv[1:] not in ([], ["--check"]):
        sys.exit(__doc__)
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
    old = {page: page.read_text(encoding="utf-8") for page in pages}
    new = {page: SHADERS.sub(shader_lists, BLOCK.sub(renew_block, text)) for page, text in old.items()} | {
        RULES_PAGE: rules_page()
    }
    stale = [page for page in new if new[page] != old.get(page)]
    if stale and sys.argv[1:]:
        sys.exit(f"Stale: {', '.join(str(page.relative_to(ROOT)) for page in stale)}. Renew with: ./run manual")
    for page in stale:
        page.write_text(new[page], encoding="utf-8")
        print(f"Renewed {page.relative_to(ROOT)}.")


if __name__ == "__main__":
    main()
