"""A hook set is a mapping of paths to text. This reads the documents out of it."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest

from hookwright.spec import curl, limits
from hookwright.spec.dialects import RIGHT_SHAPE, InventedSchemaError, documents_in
from hookwright.spec.document import Document, Hook, Source
from hookwright.spec.side_files import ReadFile, resolve_side_files
from hookwright.spec.tree import Node, Position, ReadError, parse, position

HOOK_SUFFIXES = (".yaml", ".yml", ".json")
SUITE_SUFFIXES = (".test.yaml", ".test.yml")

_MAY_HOLD_HOOKS = re.compile(
    r"""(?:hooks?|hookBody|ToolUse|Stop|event_?type|trigger_point)["']?\s*:|Hook(?:V2)?\b""",
    re.IGNORECASE,
)
# For a file that does not parse: enough to tell a broken hook from, say, a Helm template.
_MEANT_AS_HOOKS = re.compile(
    r"""azuresre\.ai/v|GlobalHook|(?:P(?:ost|re)ToolUse|\bStop)["']?:"""
    r"""|event_?[tT]ype["']?:\s*["']?(?:Stop|Start|P(?:ost|re)ToolUse)"""
)
_SEPARATOR = re.compile(r"^---(?=\s|$)", re.MULTILINE)


class NotAboutHooksError(ReadError):
    pass


@dataclass(eq=False)
class HookFile:
    path: str
    text: str
    documents: list[Document] = field(default_factory=list)
    error: ReadError | None = None


@dataclass(eq=False)
class HookSet:
    files: dict[str, str]  # hook files, suites and side files
    hook_files: list[HookFile]

    @cached_property
    def documents(self) -> list[Document]:
        return [document for file in self.hook_files for document in file.documents]

    @property
    def hooks(self) -> list[Hook]:
        return [hook for document in self.documents for hook in document.hooks]

    @property
    def suites(self) -> list[str]:
        return [path for path in self.files if is_suite(path)]

    def require_readable(self) -> "HookSet":
        for file in self.hook_files:
            if file.error:
                raise file.error
        return self


def is_suite(path: str) -> bool:
    return path.lower().endswith(SUITE_SUFFIXES)


def is_hook_path(path: str) -> bool:
    return path.lower().endswith(HOOK_SUFFIXES) and not is_suite(path)


def decode(data: bytes, path: str) -> str:
    if len(data) > limits.FILE_BYTES:
        raise ReadError(f"The file is over the limit of {limits.FILE_BYTES >> 20} MB.", path=path)
    try:
        return clean(data.decode(json.detect_encoding(data)))
    except UnicodeDecodeError as error:
        where = Position(data.count(b"\n", 0, error.start) + 1, 1)
        raise ReadError("The file is not UTF-8 or UTF-16. Save it as UTF-8.", where, path) from None


def clean(text: str) -> str:
    """Spans count from a text with plain newlines and no byte-order mark."""
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_hook_set(files: Mapping[str, str]) -> HookSet:
    """For files that someone chose: every YAML or JSON file among them should hold hooks."""
    read = [read_file(path, text, files.get) for path, text in files.items() if is_hook_path(path)]
    side_files = {p for file in read for d in file.documents for p in d.side_files.values()}
    return HookSet(dict(files), [file for file in read if file.path not in side_files])


def read_file(path: str, text: str, read_side_file: ReadFile = lambda _: None) -> HookFile:
    file = HookFile(path, clean(text))
    try:
        for source in _sources(path, file.text):
            file.documents += documents_in(source)
        for document in file.documents:
            resolve_side_files(document, read_side_file)
        if not file.documents and re.search(r"(?m)^cases:", file.text):
            raise NotAboutHooksError("This looks like a suite. End its name in .test.yaml.")
        if not file.documents:
            raise NotAboutHooksError(
                "No Azure SRE Agent hook is here. A custom agent keeps its hooks under "
                f"`spec.hooks`, and an agent-level hook has this shape:\n\n{RIGHT_SHAPE}"
            )
    except ReadError as error:
        file.documents, file.error = [], error if error.path else error.in_file(path)
    return file


def read_if_about_hooks(path: str, text: str, read_side_file: ReadFile) -> HookFile | None:
    """For a file met in a folder, which may be about anything."""
    if not _MAY_HOLD_HOOKS.search(text):
        return None
    file = read_file(path, text, read_side_file)
    if file.error is None or isinstance(file.error, InventedSchemaError):
        return file
    is_broken_hook = not isinstance(file.error, NotAboutHooksError) and _MEANT_AS_HOOKS.search(text)
    return file if is_broken_hook else None


def _sources(path: str, text: str) -> Iterator[Source]:
    if curl.is_curl(text):
        for offset, body in curl.request_bodies(text):
            # Blank lines in front keep the body's line numbers those of the file.
            padded = "\n" * (position(text, offset).line - 1) + body
            for number, root in enumerate(roots := parse(padded)):
                yield Source(path, padded, roots, number, (root.start, root.end), is_excerpt=True)
        return
    roots = parse(text)
    start = 0
    for number, (root, following) in enumerate(zip_longest(roots, roots[1:])):
        end = _region_end(text, root, following)
        yield Source(path, text, roots, number, (start, end))
        start = end


def _region_end(text: str, root: Node, following: Node | None) -> int:
    separator = following and _SEPARATOR.search(text, root.end, following.start + 1)
    return separator.start() if separator else len(text)
