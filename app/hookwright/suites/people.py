"""A person's verdict on a hook that nothing here could decide."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypedDict

from hookwright.simulation.judges import personal_verdict
from hookwright.simulation.replies import from_judge
from hookwright.simulation.runner import Runner, step
from hookwright.simulation.steps import HookRun, Trace
from hookwright.spec.document import Hook


class PersonalVerdict(TypedDict):
    by: str
    ok: bool
    reason: str


@dataclass(frozen=True)
class AskingRunner(Runner):
    """Where a run is undecided, uses the verdict given for it, or else notes the question."""

    verdicts: Mapping[str, PersonalVerdict] = field(default_factory=dict)
    questions: dict[str, dict[str, str]] = field(default_factory=dict)

    def run(self, hook: Hook, context: dict[str, Any], transcript: str) -> HookRun:
        run = super().run(hook, context, transcript)
        # Without a trace the hook is invalid, which no verdict mends.
        if run.verdict != "undecided" or run.trace is None:
            return run
        # The key covers all that the hook sees, so a verdict lapses when any of it changes.
        seen = json.dumps([hook.id, hook.event, hook.fields, context, transcript], sort_keys=True)
        key = hashlib.sha256(seen.encode()).hexdigest()[:32]
        if not (given := self.verdicts.get(key)):
            question = {"key": key, "hook": hook.id, "input": run.trace.stdin, "cause": run.reason}
            self.questions[key] = question
            return run
        # A Stop rejection with no reason would count as approval.
        reason = given["reason"].strip() or ("" if given["ok"] else "Rejected by a person.")
        answer = personal_verdict(given["by"], given["ok"], reason)
        trace = Trace(run.trace.stdin, answer.reply)
        return step(hook, from_judge(hook, answer.reply), answer.judge, trace)
