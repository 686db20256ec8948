"""Saves a file the way its author saved it."""

import codecs
import json
import os
import re
import shutil
import tempfile
from collections import Counter
from difflib import SequenceMatcher
from pathlib import Path

_LINE_END = re.compile(r"(\r\n|\r|\n)")
_MARKED = {
    codecs.BOM_UTF32_LE: "utf-32-le",  # before UTF-16, whose mark it starts with
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}


def save(path: Path, text: str) -> None:
    """Replaces the file in one step, keeping its encoding, line endings and permissions."""
    path = path.resolve()
    data = path.read_bytes()
    mark = next((mark for mark in _MARKED if data.startswith(mark)), b"")
    encoding = _MARKED.get(mark) or json.detect_encoding(data)
    new = mark + _with_line_ends(text, data[len(mark) :].decode(encoding)).encode(encoding)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".hookwright") as folder:
        draft = Path(folder, path.name)
        draft.write_bytes(new)
        shutil.copymode(path, draft)
        os.replace(draft, path)


def _with_line_ends(text: str, original: str) -> str:
    """Lines that stay keep their own ending, and new ones get the file's usual one."""
    pieces = _LINE_END.split(original)
    old_lines, old_ends = pieces[:-1:2], pieces[1::2]
    *lines, last = text.split("\n")
    ends = [Counter(old_ends or ["\n"]).most_common(1)[0][0]] * len(lines)
    if len(set(old_ends)) > 1:
        for old, new, size in SequenceMatcher(None, old_lines, lines).get_matching_blocks():
            ends[new : new + size] = old_ends[old : old + size]
    return "".join(line + end for line, end in zip(lines, ends, strict=True)) + last
