"""Values that the service's contract does not allow. A document with any cannot be pushed."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, Literal

from hookwright.spec import fields
from hookwright.spec.document import Document, Hook
from hookwright.spec.matcher import MatcherError, matched_tools
from hookwright.spec.tree import KeyPath

_TYPE_NAMES = {
    str: "text",
    int: "a whole number",
    bool: "true or false",
    list: "a list",
    dict: "a mapping",
}


@dataclass(frozen=True)
class Problem:
    path: KeyPath
    message: str
    topic: Literal["value", "matcher", "side file"] = "value"


def problems(document: Document) -> list[Problem]:
    found = [*_name(document), *_values(document.envelope, fields.ENVELOPE_FIELDS, ())]
    if document.kind == "GlobalHook":
        found += _values(document.properties, fields.GLOBAL_HOOK_FIELDS, ("properties",))
        found += [
            Problem(("properties", key), f"An agent-level hook needs `{key}`.")
            for key in ("eventType", "hook")
            if key not in document.properties
        ]
    else:
        found += _values(document.properties, fields.AGENT_FIELDS, ("properties",))
        found += _events(document.properties.get("hooks"))
    for hook in document.hooks:
        found += hook_problems(hook)
    in_hooks = {problem.path for problem in found}
    return found + [p for p in _side_files(document, ()) if p.path not in in_hooks]


def hook_problems(hook: Hook) -> list[Problem]:
    found = [*_values(hook.fields, fields.HOOK_FIELDS, hook.path)]
    found += _side_files(hook.document, hook.path)
    if not any(problem.path[-1] in ("type", hook.text_field) for problem in found):
        found += _text(hook)
    if hook.event in fields.TOOL_EVENTS:
        try:
            matched_tools(hook.matcher)
        except MatcherError as error:
            found.append(Problem((*hook.path, "matcher"), str(error), "matcher"))
    return found


def _name(document: Document) -> Iterator[Problem]:
    name = document.name
    if document.is_fragment:
        return
    if not document.named or not name:
        yield Problem(("name",), "The document needs a name.")
    elif document.kind == "ExtendedAgent":
        if re.search(r"[/\\?#%\x00-\x1f]|^[.\s]|\s$", name):
            yield Problem(("name",), f"{_shown(name)} cannot be a name, which is part of a URL.")
    elif not re.fullmatch(r"[A-Za-z0-9_-]+", name):
        yield Problem(("name",), f"The name {_shown(name)} may hold only letters, digits, - and _.")
    elif name.lower().startswith(fields.RESERVED_PREFIX):
        yield Problem(("name",), f"Names that start with {fields.RESERVED_PREFIX} are reserved.")


def _shown(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 60 else f"{text[:60]}…"


def _values(
    values: Mapping[str, Any], known: Mapping[str, fields.Field], path: KeyPath
) -> Iterator[Problem]:
    for name, value in values.items():
        if not (field := known.get(name)):
            continue
        if field.choices and value not in field.choices:
            wanted = f"{', '.join(field.choices[:-1])} or {field.choices[-1]}"
        elif type(value) is not field.type:
            wanted = _TYPE_NAMES[field.type]
        elif field.bounds and value not in range(field.bounds[0], field.bounds[1] + 1):
            wanted = "from {} to {}".format(*field.bounds)
        else:
            continue
        yield Problem((*path, name), f"`{name}` must be {wanted}, not {_shown(value)}.")


def _events(events: Any) -> Iterator[Problem]:
    for event, hooks in events.items() if isinstance(events, dict) else ():
        path = ("properties", "hooks", event)
        if event not in fields.EVENTS:
            near = get_close_matches(event, fields.EVENTS, 1)
            advice = f"Did you mean {near[0]}?" if near else "Use Stop or PostToolUse."
            yield Problem(path, f"The service has no event {_shown(event)}. {advice}")
        elif not isinstance(hooks, list):
            yield Problem(path, f"`{event}` must be a list of hooks. Start each with `- `.")
        else:
            for index, hook in enumerate(hooks):
                if not isinstance(hook, dict):
                    yield Problem((*path, index), f"A hook is a mapping, not {_shown(hook)}.")


def _text(hook: Hook) -> Iterator[Problem]:
    path = (*hook.path, hook.text_field)
    script, command = hook.fields.get("script"), hook.fields.get("command")
    if not hook.is_command and (script or command) and not hook.text.strip():
        yield Problem(
            (*hook.path, "type"),
            "This is a prompt hook, so its script never runs. Set `type: command`.",
        )
    elif not hook.text.strip():
        needed = "a script or a command" if hook.is_command else "a prompt"
        yield Problem(path, f"A {hook.get('type')} hook needs {needed}.")
    elif hook.is_command and script and command:
        yield Problem((*hook.path, "command"), "Give `command` or `script`, not both.")
    elif hook.is_command and (size := len(hook.text.encode())) > fields.SCRIPT_BYTES:
        yield Problem(path, f"The script is {size:,} bytes; the service takes up to 64 KB.")


def _side_files(document: Document, under: KeyPath) -> Iterator[Problem]:
    for path, name in document.missing_side_files.items():
        if path[: len(under)] == under:
            yield Problem(
                path,
                f"`{path[-1]}` names the file {_shown(name)}, which is not among the files given. "
                "Open the folder that holds both, or paste the text here.",
                "side file",
            )
