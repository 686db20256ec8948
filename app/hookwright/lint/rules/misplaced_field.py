"""A field is at a level where the service does not look for it.

One wrong indent is enough: `hooks` beside `spec` gives an agent with no hooks at all. Move the
field to the place that the finding names.
"""

from collections.abc import Iterator

from hookwright.lint import fixes
from hookwright.lint.rule import Hit, rule
from hookwright.lint.subject import hook_documents
from hookwright.spec.document import Document
from hookwright.spec.events import EVENTS_BY_NAME
from hookwright.spec.fields import GLOBAL_HOOK_FIELDS, HOOK_FIELDS
from hookwright.spec.kinds import CUSTOM_AGENT
from hookwright.spec.spelling import fold

BAD = """
api_version: azuresre.ai/v2
kind: ExtendedAgent
metadata: {name: triage}
spec:
  instructions: Triage each alert.
hooks:
  Stop:
    - {type: command, command: exit 0}
"""
GOOD = """
api_version: azuresre.ai/v2
kind: ExtendedAgent
metadata: {name: triage}
spec:
  instructions: Triage each alert.
  hooks:
    Stop:
      - {type: command, command: exit 0}
"""

_OF_A_HOOK = {fold(name): name for name in HOOK_FIELDS}
_AROUND_A_HOOK = {fold(name): name for name in ("eventType", "activationMode", "hook")}
_EVENTS = {fold(name) for name in EVENTS_BY_NAME}


@rule(hook_documents, "error", "certain", means_broken=True)
def check(document: Document) -> Iterator[Hit]:
    yield from _outside(document)
    is_agent = document.kind == CUSTOM_AGENT.name
    for key in document.properties:
        name, place = fold(key), ("properties", key)
        if is_agent and (name in _EVENTS or name == "hook"):
            yield Hit(document, place, f"These hooks never run: `{key}` belongs under `hooks`.")
        elif not is_agent and name == "hooks":
            yield Hit(document, place, "An agent-level hook has one `hook`, so these never run.")
        elif name in _OF_A_HOOK and name not in ("model", "type", "prompt"):
            message = f"`{key}` has no effect here. Only the one inside a hook counts."
            yield Hit(document, place, message, severity="warning")
    for hook in document.hooks:
        for key in hook.fields.keys() - HOOK_FIELDS.keys():
            if fold(key) in (*_AROUND_A_HOOK, "hooks", *_EVENTS):
                home = "A custom agent's hooks lack it." if is_agent else "Put it beside `hook`."
                message = f"`{key}` has no effect inside a hook. {home}"
                yield Hit(hook, (key,), message, severity="warning")


def _outside(document: Document) -> Iterator[Hit]:
    written = document.source.written_path(("properties",))
    wrapper = written[-1] if written else "spec"
    inner = {"hooks": "hooks"} if document.kind == CUSTOM_AGENT.name else _AROUND_A_HOOK
    for key, value in document.envelope.items():
        if name := inner.get(fold(key)):
            place = ("properties", name)
            move = fixes.setting(f"Move `{key}` into `{wrapper}`", document, place, value)
            is_free = name not in document.properties and "#" not in _text(document, key)
            yield Hit(
                document,
                (key,),
                f"The service does not look for `{key}` here. Indent it under `{wrapper}`.",
                fixes.then_removing(move, document, (key,)) if is_free else None,
            )
        elif fold(key) in (*_OF_A_HOOK, *_EVENTS) and key not in GLOBAL_HOOK_FIELDS:
            message = f"`{key}` has no effect outside `{wrapper}`. Move it in."
            yield Hit(document, (key,), message, severity="warning")


def _text(document: Document, key: str) -> str:
    """A move writes the value afresh, which would lose any comment in this text."""
    node, text = document.source.node((key,)), document.source.text
    return text[document.source.offset((key,)) : text.find("\n", node.end)] if node else "#"
