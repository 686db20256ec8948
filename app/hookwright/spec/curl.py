"""Curl commands, in and out."""

import json
import re
import shlex
from collections.abc import Iterator
from urllib.parse import quote

from hookwright.spec.document import Document
from hookwright.spec.kinds import Kind
from hookwright.spec.tree import ReadError, position

ROUTES: dict[Kind, str] = {
    "ExtendedAgent": "/api/v2/extendedAgent/agents",
    "GlobalHook": "/api/v2/extendedAgent/hooks",
}
TOKEN_AUDIENCE = "https://azuresre.dev"

_COMMAND = re.compile(r"^(?:\$ )?curl(?:\.exe)? +[-\"'$h\\]", re.MULTILINE)
_HEREDOC = re.compile(r"<<-? *(['\"]?)(\w+)\1[^\n]*\n")
_DATA = re.compile(r"\s(?:-d|--data(?:-raw|-binary)?|--json)[ =]*(?=['\"]\s*\{)")


def is_curl(text: str) -> bool:
    """A command at the left margin cannot be part of a YAML hook's script."""
    return bool(_COMMAND.search(text))


def request_bodies(text: str) -> Iterator[tuple[int, str]]:
    """The offset and text of each command's JSON body."""
    starts = [found.start() for found in _COMMAND.finditer(text)]
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        if data := _DATA.search(text, start, end):
            words = shlex.shlex(text[data.end() : end], posix=True)
            words.whitespace_split, words.commenters = True, ""
            try:
                yield data.end() + 1, next(words)
            except ValueError:
                raise ReadError("This quote is never closed.", position(text, data.end())) from None
        elif heredoc := _HEREDOC.search(text, start, end):
            body = text[heredoc.end() : end]
            yield heredoc.end(), re.split(rf"(?m)^\s?{heredoc[2]}\s*$", body, maxsplit=1)[0]


def to_curl(document: Document) -> str:
    url = f"${{AGENT_URL}}{ROUTES[document.kind]}/{quote(document.name, safe='')}"
    caution = (
        "# A PUT replaces the whole custom agent. To change only its hooks, use hookwright push.\n"
    )
    # No line of indented JSON can be the bare word that ends the quoted heredoc.
    return (
        f"{caution if document.kind == 'ExtendedAgent' else ''}"
        f"TOKEN=$(az account get-access-token --resource {TOKEN_AUDIENCE} \\\n"
        "  --query accessToken -o tsv)\n\n"
        f'curl -X PUT "{url}" \\\n'
        '  -H "Authorization: Bearer ${TOKEN}" \\\n'
        '  -H "Content-Type: application/json" \\\n'
        "  --data-binary @- << 'EOF'\n"
        f"{json.dumps(document.body(), indent=2, ensure_ascii=False)}\nEOF\n"
    )
