"""Adding, rewriting and removing whole documents."""

from dataclasses import replace
from typing import Any

from hookwright.builder import cases
from hookwright.builder.draft import Draft
from hookwright.errors import HookwrightError
from hookwright.spec import edit, render
from hookwright.spec.document import Document
from hookwright.spec.kinds import Kind
from hookwright.spec.layouts import file_stem, free_path


def add(draft: Draft, kind: Kind, name: str, properties: dict[str, Any]) -> Draft:
    name = _free_name(draft, name)
    text = render.body_to_yaml({"name": name, "type": kind, "properties": properties})
    return _in_new_file(draft, name, text)


def add_agent(draft: Draft) -> Draft:
    instructions = "You are an SRE assistant. Answer briefly, and say what you checked."
    properties = {"instructions": instructions, "handoffDescription": "", "hooks": {}}
    return add(draft, "ExtendedAgent", "my_agent", properties)


def duplicate(draft: Draft) -> Draft:
    document = draft.require_document()
    name = _free_name(draft, document.name)
    return _in_new_file(draft, name, render.to_yaml([replace(document, name=name)]))


def remove(draft: Draft) -> Draft:
    """The open document, and its file too where nothing else is in it."""
    file, document = draft.open_file, draft.open_document
    if file and document and len(file.documents) > 1:
        smaller = _rewritten(draft, document, None)
    else:
        smaller = Draft({path: text for path, text in draft.files.items() if path != draft.file})
    return cases.without_cases_of(smaller, document.hooks if document else ()).opening(smaller.file)


def rewrite_as_v2(draft: Draft, name: str | None = None) -> Draft:
    document = draft.require_document()
    return _rewritten(draft, document, replace(document, name=name or document.name))


def merge_fragment(draft: Draft, agent_name: str) -> Draft:
    """Each of the fragment's events replaces that event of the agent, as a push would."""
    fragment = draft.require_document()
    comments = render.comments(fragment)
    events = fragment.properties.get("hooks")
    for event, hooks in events.items() if isinstance(events, dict) else ():
        agent = _agent(draft, agent_name)
        above = ("spec", "hooks", event)
        kept = {path[3:]: lines for path, lines in comments.items() if path[:3] == above}
        kept[0,] = [*comments.get((), ()), *kept.pop((), ()), *kept.get((0,), ())]
        text = edit.set_value(agent, ("properties", "hooks", event), hooks, kept)
        replaced = [hook for hook in agent.hooks if hook.event == event]
        draft = cases.without_cases_of(draft.with_text(text, agent.source.path), replaced)
    return remove(draft).opening(_agent(draft, agent_name).source.path)


def _agent(draft: Draft, name: str) -> Document:
    for document in draft.hook_set.documents:
        if document.kind == "ExtendedAgent" and document.named and document.name == name:
            return document
    raise HookwrightError(f"No custom agent here is named {name}.")


def _rewritten(draft: Draft, old: Document, new: Document | None) -> Draft:
    siblings = draft.open_file.documents if draft.open_file else []
    source = old.source
    shares_its_text = sum(each.source.root is source.root for each in siblings) > 1
    if shares_its_text or source.is_excerpt:
        text = render.to_yaml(filter(None, (new if each is old else each for each in siblings)))
    else:
        start, end = source.region
        written = f"{'---' if start else ''}\n{render.to_yaml([new])}".lstrip() if new else ""
        text = source.text[:start] + written + source.text[end:]
    if not draft.file.lower().endswith(".json"):
        return draft.with_text(text)
    path = free_path(f"{draft.file.rpartition('.')[0]}.yaml", draft.files)
    files = {path: text} | {p: t for p, t in draft.files.items() if p != draft.file}
    return replace(draft, files=files, file=path)


def _in_new_file(draft: Draft, name: str, text: str) -> Draft:
    path = free_path(f"{file_stem(name)}.yaml", draft.files)
    return draft.with_text(text, path).opening(path)


def _free_name(draft: Draft, name: str) -> str:
    taken = {document.name for document in draft.hook_set.documents}
    numbered = (f"{name}-{number}" for number in range(2, len(taken) + 3))
    return next(each for each in (name, *numbered) if each not in taken)
