"""A key is not one that the service reads, most often through a slip in spelling.

A hook has nine fields, and any other does nothing: `timout: 5` leaves the time-out at 30 seconds.
An agent has more properties than are published, so there only near misses are reported.
Hookwright keeps unknown keys and sends them as they are.
"""

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from hookwright.lint import fixes
from hookwright.lint.rule import Hit, rule
from hookwright.lint.subject import hook_documents
from hookwright.lint.wording import short
from hookwright.spec.document import Document
from hookwright.spec.events import EVENTS_BY_NAME
from hookwright.spec.fields import AGENT_FIELDS, GLOBAL_HOOK_FIELDS, HOOK_FIELDS, Field
from hookwright.spec.kinds import CUSTOM_AGENT
from hookwright.spec.spelling import fold
from hookwright.spec.tree import KeyPath

BAD = """
hooks:
  Stop:
    - {type: command, command: exit 0, timout: 5}
"""
GOOD = BAD.replace("timout", "timeout")

_LABELS = {"name", "description", "id", "comment"}
# Other rules have more to say about these.
_ELSEWHERE = {*map(fold, (*HOOK_FIELDS, *GLOBAL_HOOK_FIELDS, *EVENTS_BY_NAME)), "hooks", "disabled"}
_ELSEWHERE -= {"description"}


@rule(hook_documents, "warning", "certain")
def check(document: Document) -> Iterator[Hit]:
    is_agent = document.kind == CUSTOM_AGENT.name
    table = AGENT_FIELDS if is_agent else GLOBAL_HOOK_FIELDS
    yield from _keys(document, ("properties",), document.properties, table, not is_agent)
    for hook in document.hooks:
        yield from _keys(document, hook.path, hook.fields, HOOK_FIELDS, is_closed=True)


def _keys(
    document: Document,
    path: KeyPath,
    values: Mapping[str, Any],
    table: Mapping[str, Field],
    is_closed: bool,
) -> Iterator[Hit]:
    for key in values.keys() - table.keys():
        if fold(key) in _ELSEWHERE:
            continue
        place, meant = (*path, key), _nearest(key[:60], tuple(table))
        if meant and meant not in values:
            # The value goes unchecked until it is renamed, and `timeoutMs` is not in seconds.
            is_plain_slip = type(values[key]) is table[meant].type and len(key) <= len(meant) + 1
            fix = fixes.renaming(document, place, meant) if is_plain_slip else None
            yield Hit(document, place, f"The service does not read `{key}`. Write `{meant}`.", fix)
        elif is_closed:
            message = f"The service has no field `{short(key)}` here, so it has no effect."
            yield Hit(document, place, message, severity="note" if key in _LABELS else None)


@lru_cache(maxsize=256)
def _nearest(key: str, names: tuple[str, ...]) -> str | None:
    by_fold = {fold(name): name for name in names}
    return next((by_fold[near] for near in get_close_matches(fold(key), by_fold, 1, 0.82)), None)
