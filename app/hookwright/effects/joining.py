"""Joins the classifier's modules into the one file that lies beside a guard.

The service takes 64 KB for a whole script. To leave room for a user's rules, the joined file is
indented with tabs, and has no type annotations and no comments but each module's summary. Names
and line breaks stay, and a test checks that the code is the same.
"""

import ast
import re
from collections.abc import Iterator
from importlib.resources import files
from itertools import accumulate

# Each comes after those that it imports.
SOURCES = (
    "parts", "shell", "arguments", "verbs", "files", "rest", "azure", "queries", "powershell",
    "program_table", "programs", "python_code", "classifier", "own_rules", "guard",
)  # fmt: skip
_DOCSTRING = '''"""Tells what a tool call would do, and whether to pass it, ask or deny it.

A guard that reads text stops mistakes. RBAC is the boundary. Start reading at `Guard`.
"""
# Formatting this file would take a bundled script past the service's 64 KB.
# fmt: off
# ruff: noqa'''
_TYPE_CHECKING_BLOCK = re.compile(r"TYPE_CHECKING = .*\nif TYPE_CHECKING:\n(?: .*\n)+\n")
_COMMENT = re.compile(r'(?m)^ *#.*\n|  # .*|^ +""".*"""\n')


def joined_guard() -> str:
    imports: set[str] = set()
    sections = []
    for name in SOURCES:
        source = files(__package__).joinpath(f"{name}.py").read_text("ascii")
        source = _TYPE_CHECKING_BLOCK.sub("", source)
        module = ast.parse(source)
        header = [each for each in module.body if isinstance(each, ast.Import | ast.ImportFrom)]
        imports.update(line for line in map(ast.unparse, header) if "hookwright" not in line)
        header_lines = header[-1].end_lineno
        code = "\n".join(_without_annotations(source, module).split("\n")[header_lines:])
        code = _COMMENT.sub("", code)
        sections.append(f"{_as_comment(ast.get_docstring(module))}\n\n{code.strip()}")
    ordered_imports = sorted(imports, key=lambda line: (line.startswith("from"), line))
    text = "\n\n".join([_DOCSTRING, "\n".join(ordered_imports), "\n\n\n".join(sections)]) + "\n"
    return re.sub(r"(?m)^(?: {4})+", lambda indent: "\t" * (len(indent[0]) // 4), text)


def _as_comment(docstring: str | None) -> str:
    return "\n".join(f"# {line}".rstrip() for line in (docstring or "").splitlines())


def _without_annotations(source: str, module: ast.Module) -> str:
    line_starts = [0, *accumulate(map(len, source.splitlines(keepends=True)))]
    annotations = sorted(_annotations(module), key=lambda each: (each.lineno, each.col_offset))
    for annotation in reversed(annotations):
        start = line_starts[annotation.lineno - 1] + annotation.col_offset
        end = line_starts[(annotation.end_lineno or 0) - 1] + (annotation.end_col_offset or 0)
        before = source[:start].removesuffix(" -> ").removesuffix(": ")
        source = before + source[end:]
    return source


def _annotations(module: ast.Module) -> Iterator[ast.expr]:
    for node in ast.walk(module):
        if isinstance(node, ast.arg | ast.AnnAssign) and node.annotation:
            yield node.annotation
        elif isinstance(node, ast.FunctionDef) and node.returns:
            yield node.returns
