"""A starter as files: an agent-level hook, the modules that it imports, and its cases."""

from collections.abc import Mapping, Sequence

from hookwright.errors import HookwrightError
from hookwright.spec import emit
from hookwright.spec.kinds import AGENT_LEVEL_HOOK
from hookwright.spec.render import body_to_yaml
from hookwright.starters import starter_named


def starter_files(
    key: str, answers: Mapping[str, str], policy_denies: Sequence[str] = ()
) -> dict[str, str]:
    starter = starter_named(key)
    names = [each.name for each in starter.inputs]
    for name in answers:
        if name not in names:
            takes = ", ".join(names) or "no settings"
            raise HookwrightError(f"{key} has no setting {name!r}. It takes {takes}.")
    built = starter.build(answers, policy_denies)
    properties = {
        "eventType": built.event,
        "activationMode": "always",
        "description": starter.title,
        "hook": built.fields,
    }
    body = {"name": key, "type": AGENT_LEVEL_HOOK.name, "properties": properties}
    written = {f"{key}.yaml": body_to_yaml(body), **built.files}
    if cases := built.cases(key):
        # Naming its hook keeps the suite right in a folder with other hooks and agents.
        written[f"{key}.test.yaml"] = emit.dump({"hooks": [f"{key}.yaml"], "cases": cases})
    return written
