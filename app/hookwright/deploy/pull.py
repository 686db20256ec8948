"""Turns what is running into hook files."""

import re
from collections.abc import Iterable

from hookwright.agent_api.agent import without_nulls
from hookwright.deploy.differences import events_of
from hookwright.deploy.drift import Claim, Snapshot
from hookwright.spec.render import body_to_yaml

_FOLDERS = {"ExtendedAgent": "agents", "GlobalHook": "hooks"}


def pulled_files(snapshot: Snapshot, chosen: Iterable[Claim]) -> dict[str, str]:
    events: dict[tuple[str, str], list[str]] = {}
    for each in chosen:
        events.setdefault(each[:2], []).append(each[2])
    files: dict[str, str] = {}
    taken = set()
    for (kind, name), wanted_events in events.items():
        body = without_nulls(snapshot.documents[f"{kind}/{name}"]) | {"type": kind}
        if kind == "ExtendedAgent":
            body["properties"]["hooks"] = {e: events_of(body)[e] for e in wanted_events}
        # The name comes from the target, and some file systems ignore case.
        stem = f"{_FOLDERS[kind]}/{re.sub(r'[^A-Za-z0-9_-]', '_', name)[:100]}"
        while stem.lower() in taken:
            stem += "_"
        taken.add(stem.lower())
        files[f"{stem}.yaml"] = body_to_yaml(body)
    return files
