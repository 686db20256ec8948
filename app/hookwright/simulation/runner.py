"""Runs one hook on one context."""

import json
import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from hookwright.sandbox import Cancelled, Sandbox, Script
from hookwright.simulation import replies
from hookwright.simulation.assumptions import Assumption
from hookwright.simulation.exact_judge import exact_judge
from hookwright.simulation.judges import Judge, Question
from hookwright.simulation.steps import HookRun, Ruling, Trace
from hookwright.spec.document import Hook
from hookwright.spec.fields import TOOL_EVENTS
from hookwright.spec.matcher import MatcherError, anchored, matches
from hookwright.spec.problems import hook_problems

TRANSCRIPT_PATH = "/mnt/data/hook_transcript.txt"  # what a judge is told; scripts get a real file
_SHELL_SHEBANG = re.compile(r"#!.*\b(?:ba)?sh\b")


@dataclass(frozen=True)
class Runner:
    sandbox: Sandbox
    judges: Sequence[Judge] = (exact_judge,)
    cancel: threading.Event | None = None

    def run(self, hook: Hook, context: dict[str, Any], transcript: str) -> HookRun:
        if self.cancel and self.cancel.is_set():
            raise Cancelled
        if ruling := _without_running(hook, str(context.get("tool_name", ""))):
            return step(hook, ruling, "the simulator")
        if hook.is_command:
            return self._script(hook, context, transcript)
        return self._prompt(hook, context, transcript)

    def _script(self, hook: Hook, context: dict[str, Any], transcript: str) -> HookRun:
        timeout = hook.get("timeout")
        run = self.sandbox.run(
            Script(hook.text, hook.language),
            stdin=lambda path: json.dumps(_with_transcript(context, path), ensure_ascii=False),
            attachment=transcript,
            timeout=timeout,
            cancel=self.cancel,
        )
        if run.obstacle:
            ruling = Ruling("undecided", run.obstacle, assumptions=(Assumption.SANDBOX,))
        elif run.timed_out:
            ruling = replies.failure(hook, f"The script timed out after {timeout} s.")
        else:
            ruling = replies.from_exit(hook, run.exit_code, run.stdout, run.stderr)
        if hook.text_field == "script" and not hook.text.startswith("#!"):
            ruling = _assuming(ruling, Assumption.NO_SHEBANG)
        trace = Trace(run.stdin, run.stdout, run.stderr, run.exit_code, run.seconds)
        return step(hook, ruling, "the real script", trace)

    def _prompt(self, hook: Hook, context: dict[str, Any], transcript: str) -> HookRun:
        question = Question(hook, _with_transcript(context, TRANSCRIPT_PATH), transcript)
        answer = next(filter(None, (judge(question) for judge in self.judges)), None)
        if answer is None:
            cause = "This prompt is not a literal test, so it takes a model or a person to judge."
            return step(hook, Ruling("undecided", cause), "nobody", Trace(question.prompt))
        if answer.obstacle:
            ruling = Ruling("undecided", answer.obstacle)
        else:
            ruling = replies.from_judge(hook, answer.reply)
        if hook.event == "PreToolUse":
            ruling = _assuming(ruling, Assumption.PROMPT_BEFORE_TOOL)
        trace = Trace(question.prompt, answer.reply, seconds=answer.seconds, tokens=answer.tokens)
        return step(hook, ruling, answer.judge, trace)


def step(hook: Hook, ruling: Ruling, decided_by: str, trace: Trace | None = None) -> HookRun:
    if hook.event == "PreToolUse" and not hook.is_agent_level:
        ruling = _assuming(ruling, Assumption.PRE_TOOL_ON_CUSTOM_AGENT)
    return HookRun(
        **vars(ruling),
        hook=hook.id,
        event=hook.event,
        type=hook.get("type"),
        decided_by=decided_by,
        trace=trace,
    )


def _with_transcript(context: dict[str, Any], path: str) -> dict[str, Any]:
    # A probe may leave the key out on purpose.
    return context | {"execution_summary": path} if "execution_summary" in context else context


def _assuming(ruling: Ruling, assumption: Assumption) -> Ruling:
    return replace(ruling, assumptions=(*ruling.assumptions, assumption))


@lru_cache(maxsize=256)
def _without_running(hook: Hook, tool: str) -> Ruling | None:
    try:
        if hook.event in TOOL_EVENTS and not matches(hook.matcher, tool):
            why = f"{anchored(hook.matcher)} does not match {tool}."
            return Ruling(
                "not_matched", why if hook.matcher else "An empty matcher matches nothing."
            )
    except MatcherError as error:
        return Ruling("undecided", str(error), assumptions=(Assumption.REGEX,))
    if found := hook_problems(hook):
        return Ruling("undecided", f"The hook is not valid. {found[0].message}")
    first_line = hook.text.partition("\n")[0]
    is_foreign = first_line.startswith("#!") and not _SHELL_SHEBANG.match(first_line)
    if hook.is_command and hook.language == "bash" and is_foreign:
        return Ruling("undecided", f"The service runs bash and Python only, not {first_line}.")
    return None
