"""The one step from what an author wrote to what an environment gets."""

from dataclasses import replace
from typing import Any

from hookwright.spec import bundles
from hookwright.spec.document import Document, Hook
from hookwright.spec.fields import AGENT_FIELDS, ENVELOPE_FIELDS, GLOBAL_HOOK_FIELDS, HOOK_FIELDS
from hookwright.spec.project import Environment
from hookwright.spec.script_values import BashValues, PythonValues
from hookwright.spec.spelling import Respelling
from hookwright.spec.tree import KeyPath
from hookwright.spec.values import Filler, as_prompt_text, as_regex

_FIELDS = ENVELOPE_FIELDS | AGENT_FIELDS | GLOBAL_HOOK_FIELDS | HOOK_FIELDS


def resolve(document: Document, environment: Environment | None) -> Document:
    """The document with its values put in and its scripts bundled. It keeps its `Source`."""
    if not document.has_placeholders:
        return document
    filler = _DocumentFiller(document, environment)
    return replace(
        document,
        name=filler.text(document.name, ("name",)),
        envelope=filler.data(document.envelope),
        properties=filler.data(document.authored_properties, ("properties",)),
        value_uses=filler.uses,
        is_resolved=True,
    )


class _DocumentFiller(Filler):
    def __init__(self, document: Document, environment: Environment | None) -> None:
        super().__init__(environment)
        self.hooks = {hook.path: hook for hook in document.hooks}

    def data(self, data: Any, path: KeyPath = ()) -> Any:
        field = _FIELDS.get(str(path[-1])) if path else None
        if field is None or not isinstance(data, str):
            return super().data(data, path)
        filled = self.text_field(data, path) if field.type is str else super().data(data, path)
        # A value such as "30" or Block is understood as it would be in the field itself.
        return Respelling().value(filled, field, path)

    def text_field(self, text: str, path: KeyPath) -> str:
        hook = self.hooks.get(path[:-1])
        if hook and path[-1] in ("script", "command"):
            return self.script(hook, text, path)
        writers = {"matcher": as_regex, "prompt": as_prompt_text}
        return self.text(text, path, writers.get(str(path[-1])))

    def script(self, hook: Hook, script: str, path: KeyPath) -> str:
        if hook.language == "bash":
            return self.replace(script, path, BashValues(script).replacement)
        filled = self.replace(script, path, PythonValues(script).replacement)
        modules = {
            name: self.replace(module.text, path, PythonValues(module.text).replacement, name)
            for name, module in hook.document.modules.get(path, {}).items()
        }
        return bundles.bundle(filled, modules)
