"""The tags that record, on the target itself, what a push wrote and for which hook set.

A tag reads `hookwright:PART:DIGEST`, then `:ID` where the hook set has an id, and `@ORIGIN` where
it lives in Git. They let a checkout with no journal tell its own hooks from a hotfix, and from
other people's hooks.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, unquote

from hookwright.agent_api.connection import Body

_TAG = re.compile(r"hookwright:([^:]+):([0-9a-f]+)(?::([^@]+))?(?:@([0-9a-f]+))?")


@dataclass(frozen=True, order=True)
class DigestTag:
    part: str  # see `parts.py`
    digest: str
    set_id: str = ""
    origin: str = ""  # see `origin.py`

    def __str__(self) -> str:
        tag = f"hookwright:{quote(self.part)}:{self.digest}"
        if self.set_id:
            tag += f":{self.set_id}"
        return f"{tag}@{self.origin}" if self.origin else tag


def digest_tags(body: Body | None) -> set[DigestTag]:
    matches = (_TAG.fullmatch(str(tag)) for tag in _all_tags(body))
    fields = (match.groups(default="") for match in matches if match)
    return {DigestTag(unquote(part), *others) for part, *others in fields}


def other_tags(body: Body | None) -> list[Any]:
    return [tag for tag in _all_tags(body) if not _TAG.fullmatch(str(tag))]


def with_digest_tags(body: Body, tags: Iterable[DigestTag]) -> Body:
    """These take the place of the digest tags that it has."""
    chosen = set(tags)
    if chosen == digest_tags(body):
        return body
    return body | {"tags": [*other_tags(body), *map(str, sorted(chosen))]}


def _all_tags(body: Body | None) -> list[Any]:
    return (body or {}).get("tags") or []
