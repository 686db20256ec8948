"""Edits a hook set's files to say what is running, keeping their comments and layout."""

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from operator import getitem
from typing import Any

from hookwright.agent_api.agent import without_nulls
from hookwright.deploy.differences import events_of
from hookwright.deploy.records import Change
from hookwright.spec import edit
from hookwright.spec.hook_set import read_hook_set
from hookwright.spec.tree import KeyPath


def adopted(files: Mapping[str, str], changes: Sequence[Change]) -> dict[str, str]:
    """`changes` lead from the live documents to the files. A missing document is left alone."""
    result = dict(files)
    for change in changes:
        for path, value in _live_values(change) if change.before else ():
            documents = read_hook_set(result).documents
            document = next(d for d in documents if (d.kind, d.name) == (change.kind, change.name))
            if path in document.side_files and value is not None:
                result[document.side_files[path]] = value
            elif value is None:
                result[document.source.path] = edit.remove(document, path)
            else:
                result[document.source.path] = edit.set_value(document, path, value)
    return result


def _live_values(change: Change) -> Iterator[tuple[KeyPath, Any]]:
    live = without_nulls(change.before)
    events, wanted_events = events_of(live), events_of(change.after)
    found = [each.path for each in change.differences()]
    # Where hooks came, went or moved, places in the two lists no longer correspond.
    reshaped = {path[1] for path in found if path[0] == "hooks" and len(path) == 3}
    reshaped |= {e for e in wanted_events if len(wanted_events[e]) != len(events.get(e, ()))}
    for event in sorted(map(str, reshaped)):
        yield ("properties", "hooks", event), events.get(event, [])
    for path in found:
        if path[0] in ("tags", "owner"):
            yield path, live.get(path[0])
        elif path[0] != "hooks" or path[1] not in reshaped:
            holder: Any = reduce(getitem, path[:-1], live["properties"] | {"hooks": events})
            yield ("properties", *path), holder.get(path[-1])
