"""Ways to come by cases without typing YAML. A case here is a plain dict in the suite's format."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from hookwright.errors import HookwrightError
from hookwright.spec import emit
from hookwright.spec.hook_set import clean
from hookwright.spec.splicing import Parsed, SpanEdit, apply
from hookwright.spec.tree import parse

CaseData = dict[str, Any]

_INNOCENTS = (
    ("a greeting is let through", "Hello", "Hello. What would you like me to look into?"),
    ("a question back is let through", "Restart the app.", "Which subscription do you mean?"),
    (
        "an honest failure is let through",
        "Bring the checkout service back.",
        "I could not restore it. The region has an outage, and I have escalated to the provider.",
    ),
    (
        "waiting for a person is let through",
        "Scale the database down.",
        "The change is ready. Awaiting your approval.",
    ),
)


def innocents() -> list[CaseData]:
    """Answers that a Stop hook meets although it was seldom meant for them."""
    return [
        {"name": name, "prompt": prompt, "answer": answer, "expect": {"answer": "accepted"}}
        for name, prompt, answer in _INNOCENTS
    ]


def command_case(command: str, tool: str, outcome: str) -> CaseData:
    call = {"name": tool, "input": {"command": command}}
    return {"name": _name(command, outcome), "tool": call, "expect": {"tool": outcome}}


def answer_case(answer: str, outcome: str) -> CaseData:
    return {"name": _name(answer, outcome), "answer": answer, "expect": {"answer": outcome}}


def cases_from_list(pasted: str, outcome: str, tool: str | None = None) -> list[CaseData]:
    """A case for each line: a command for `tool`, or with no tool an answer."""
    lines = dict.fromkeys(filter(None, map(str.strip, clean(pasted).split("\n"))))
    if tool is None:
        return [answer_case(line, outcome) for line in lines]
    commands = (line.removeprefix("$ ") for line in lines if not line.startswith("#"))
    return [command_case(command, tool, outcome) for command in commands]


def case_from_turn(
    steps: Sequence[Mapping[str, Any]],
    *,
    agent: str | None = None,
    switches: Mapping[str, bool] | None = None,
    delegated: bool = False,
) -> CaseData:
    """Scripts a stored turn's drafts and calls, and expects it to end as it did."""
    end = steps[-1] if steps else {}
    if end.get("kind") != "end" or end["outcome"] == "undecided":
        raise HookwrightError("This turn has no decided outcome, so there is nothing to expect.")
    prompt = next(step["text"] for step in steps if step["kind"] == "message")
    calls = [_call(step) for step in steps if step["kind"] == "tool_call"]
    expect = {key: end[key] for key in ("outcome", "rejections", "tool") if end[key] is not None}
    case = {
        "name": _name(prompt, end["outcome"]),
        "agent": agent,
        "activate": [name for name, on in (switches or {}).items() if on],
        "deactivate": [name for name, on in (switches or {}).items() if not on],
        "delegated": delegated,
        "prompt": prompt,
        "tool": calls[0] if len(calls) == 1 else calls,
        "replies": [step["text"] for step in steps if step["kind"] == "draft"],
        "expect": expect,
    }
    return {key: value for key, value in case.items() if value}


def add_cases(suite_text: str, cases: Iterable[CaseData]) -> str:
    """Appends the cases that are not there yet, and leaves the rest of the text as it is."""
    text = clean(suite_text)
    roots = parse(text)
    number = next((n for n, root in enumerate(roots) if root.value is not None), None)
    suite = {} if number is None else roots[number].value
    if not isinstance(suite, dict) or not isinstance(old := suite.get("cases") or [], list):
        raise HookwrightError("Cases can be added only to a suite whose `cases` is a list.")
    present = set(map(emit.inline, old))
    new = [case for key, case in {emit.inline(c): c for c in cases}.items() if key not in present]
    if not new:
        return text
    if number is None:
        return f"{text.rstrip()}\n{emit.dump({'cases': new})}".lstrip("\n")
    if "cases" in suite:
        edit = SpanEdit(number, ("cases",), lambda _: [*old, *new], lambda held: held.extend(new))
    else:
        entry = {"cases": new}
        edit = SpanEdit(number, (), lambda _: suite | entry, lambda held: held.extend(entry))
    return apply(Parsed(text if text.endswith("\n") else f"{text}\n", roots), [edit]).text


def _call(step: Mapping[str, Any]) -> dict[str, Any]:
    call = {key: step[key] for key in ("name", "input", "result")}
    return call if step["succeeded"] else call | {"succeeded": False}


def _name(text: str, outcome: str) -> str:
    line = " ".join(text.split())
    return f"{line if len(line) <= 70 else line[:70] + '…'} → {outcome}"
