"""The JSON replies that a prompt asks its judge for."""

import re
from functools import lru_cache

from hookwright.lint.facts.json_text import parsed
from hookwright.lint.facts.model import PrintedReply
from hookwright.spec.tree import position

_OBJECT = re.compile(r'\{\s*"(?:ok|decision)"(?:[^{}]|\{[^{}]*+\})*+\}')
_CHOICE = re.compile(r'"(?:ok|decision)": *"\w*[^\w"]')


@lru_cache(maxsize=256)
def asked_for(prompt: str) -> tuple[PrintedReply, ...]:
    """Samples that offer a choice, such as "allow|block", are no literal replies."""
    samples = (m for m in _OBJECT.finditer(prompt) if not _CHOICE.search(m[0]))
    found = (parsed(sample[0], position(prompt, sample.start())) for sample in samples)
    return tuple(PrintedReply.of(each) for each in found if each)
