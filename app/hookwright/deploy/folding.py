"""Sets bundled modules apart in a diff, so that they do not bury the author's own lines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from hookwright.plurals import counted

# A module as `spec/bundles.py` frames it, of which every line is added or every line is removed.
_WHOLE_MODULE = re.compile(
    r"^(?P<sign>[+-]) *# ---- (?P<file>\w+\.py) begins ----\n"
    r"(?:(?P=sign).*\n)*?"
    r"(?P=sign) *# ---- (?P=file) ends.* ----\n",
    re.MULTILINE,
)


@dataclass(frozen=True)
class DiffSection:
    lines: list[str]
    summary: str = ""  # stands for the lines, where they are a whole module


def sections(lines: Sequence[str]) -> Iterator[DiffSection]:
    text = "".join(f"{line}\n" for line in lines)
    start = 0
    for module in _WHOLE_MODULE.finditer(text):
        if before := _lines(text[start : module.start()]):
            yield DiffSection(before)
        folded = _lines(module[0])
        size = counted(len(folded), "line")
        yield DiffSection(folded, f"{module['sign']} bundled module {module['file']}, {size}")
        start = module.end()
    if rest := _lines(text[start:]):
        yield DiffSection(rest)


def _lines(text: str) -> list[str]:
    return text.split("\n")[:-1]
