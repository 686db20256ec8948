"""A turn's steps as lines for a terminal."""

import json
from collections.abc import Iterator

from hookwright.simulation import steps, wording

_LONGEST = 2000


def step_lines(step: steps.Step) -> Iterator[str]:
    for label, text in _parts(step):
        shown = text if len(text) <= _LONGEST else f"{text[:_LONGEST]}… ({len(text):,} characters)"
        yield f"{label:>9}  " + shown.replace("\n", "\n" + " " * 11)


def _parts(step: steps.Step) -> Iterator[tuple[str, str]]:
    match step:
        case steps.UserMessage():
            yield "user" if step.origin == "prompt" else "injected", step.text
        case steps.DraftAnswer():
            yield "agent", f"{step.text}  [{step.author}] {step.note}".rstrip()
        case steps.HookRun():
            yield "hook", f"{step.hook}: {step.verdict}, by {step.decided_by}"
            yield from (("", text) for text in (step.reason, *step.notes) if text)
        case steps.Rejection():
            yield "", wording.rejection(step.number, step.counted, step.cap)
        case steps.ToolCall() | steps.ToolRan() | steps.ToolEnd():
            yield from (("tool", text) for text in _tool(step))
        case steps.Note():
            yield "note", step.text
        case steps.TurnEnd():
            yield step.outcome, wording.TURN_OUTCOMES[step.outcome]
    yield from (("assumed", text) for text in getattr(step, "assumptions", ()))


def _tool(step: steps.ToolCall | steps.ToolRan | steps.ToolEnd) -> Iterator[str]:
    if isinstance(step, steps.ToolCall):
        yield f"{step.name} {json.dumps(step.input, ensure_ascii=False)}"
        if caution := wording.unconfirmed_tool(step.name):
            yield caution
    elif isinstance(step, steps.ToolRan):
        yield f"ran (simulated): {step.result}"
    else:
        yield f"{step.outcome}: {wording.TOOL_OUTCOMES[step.outcome]}"
        if step.compared_outcome:
            yield f"{step.call.compare_with} would have got: {step.compared_outcome}"
