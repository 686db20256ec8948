"""Reads one suite. Anything that could make a case prove less than it seems to is an error."""

import json
import posixpath
from collections.abc import Callable
from functools import cache
from typing import Any, get_args

from hookwright.errors import HookwrightError
from hookwright.simulation.assumptions import REJECTION_LIMIT
from hookwright.simulation.lineup import Lineup, line_up
from hookwright.simulation.steps import ToolCall, ToolOutcome, TurnOutcome, Verdict
from hookwright.spec import limits
from hookwright.spec.document import Document
from hookwright.spec.fields import CONTEXT_FIELDS
from hookwright.spec.hook_set import clean
from hookwright.spec.tree import Node, ReadError, parse
from hookwright.suites.cases import Case, HookSelection, Kind, Scene
from hookwright.suites.results import CEILINGS
from hookwright.suites.values import Value

# Gives the documents at a path, or with None those of the whole hook set.
FindHooks = Callable[[str | None], list[Document]]

SUITE_KEYS = ("hooks", "agent", "cases")
CASE_KEYS = (
    "name", "prompt", "replies", "answer", "tool", "context",
    "agent", "activate", "deactivate", "delegated", "expect",
)  # fmt: skip
TOOL_KEYS = ("name", "input", "result", "repeat", "succeeded")
_OF_A_TURN = ("outcome", "rejections", "final_output")
_OF_ANY_CASE = ("verdicts", "reason", "additional_context", *CEILINGS)
EXPECT_KEYS = (*_OF_A_TURN, "tool", "answer", *_OF_ANY_CASE)
_CHOICES = {
    "outcome": get_args(TurnOutcome),
    "tool": get_args(ToolOutcome),
    "answer": ("accepted", "rejected"),
}


def read_suite(path: str, text: str, find: FindHooks) -> tuple[list[Document], list[Case]]:
    text = clean(text)
    try:
        roots = [root for root in parse(text) if root.value is not None]
    except ReadError as error:
        raise error.in_file(path) from None
    if len(roots) != 1:
        raise ReadError("A suite is one YAML document, with a list of `cases`.", path=path)
    suite = Value(roots[0].value, (), (path, text, roots[0])).mapping(SUITE_KEYS)
    if "cases" not in suite:
        raise suite.error("A suite needs a list of `cases`.")
    documents = _documents(suite, posixpath.dirname(path), find)
    agent = suite["agent"].text() if "agent" in suite else None

    @cache
    def lineup(setting: HookSelection) -> Lineup:
        switches = dict(setting.switches)
        return line_up(documents, setting.agent, switches=switches, delegated=setting.delegated)

    cases = []
    for number, case in enumerate(suite["cases"].items() if suite.raw["cases"] else (), 1):
        setting = _setting(case.mapping(CASE_KEYS), agent)
        try:
            hooks = lineup(setting)
        except HookwrightError as error:
            raise case.error(str(error)) from None
        name = case["name"].text() if "name" in case else f"case {number}"
        scene = _scene(case)
        cases.append(
            Case(path, case.line, name, scene, setting, hooks, _expect(case, scene, hooks))
        )
    return documents, cases


def scene_of(case: dict[str, Any]) -> Scene:
    """For a case that was never text."""
    return _scene(Value(case, (), ("", "", Node(case, 0, 0, "flow"))))


def _documents(suite: Value, folder: str, find: FindHooks) -> list[Document]:
    if "hooks" not in suite:
        if not (found := find(None)):
            raise suite.error("No hook file is beside this suite. Name some under `hooks`.")
        return found
    documents = []
    for entry in suite["hooks"].items():
        path = posixpath.normpath(posixpath.join(folder, entry.text().replace("\\", "/")))
        if not (found := find(path)):
            raise entry.error(
                f"There is no hook file at {path}. Paths start at the suite's folder."
            )
        documents += found
    return list(dict.fromkeys(documents))


def _setting(case: Value, agent: str | None) -> HookSelection:
    switches = tuple(
        (name.text(), key == "activate")
        for key in ("activate", "deactivate")
        if key in case
        for name in case[key].items()
    )
    delegated = "delegated" in case and case["delegated"].flag()
    return HookSelection(case["agent"].text() if "agent" in case else agent, switches, delegated)


def _scene(case: Value) -> Scene:
    given = [key for key in ("context", "answer", "tool", "replies", "prompt") if key in case]
    if not given:
        raise case.error(
            "A case needs an `answer`, a `tool`, a `prompt`, `replies` or a `context`."
        )
    if given[0] in ("context", "answer") and given[1:] and given != ["answer", "prompt"]:
        raise case[given[1]].error(f"`{given[1]}` does not go with `{given[0]}`. Make two cases.")
    if "context" in case:
        context = case["context"].mapping()
        if "hook_event_name" not in context:
            raise context.error("A raw context needs `hook_event_name`.")
        context["hook_event_name"].choice(CONTEXT_FIELDS)
        return Scene("context", context=context.raw)
    prompt = case["prompt"].text() if "prompt" in case else None
    if "answer" in case:
        return Scene("answer", prompt, (case["answer"].text(),))
    replies = tuple(reply.text() for reply in case["replies"].items()) if "replies" in case else ()
    calls = tuple(map(_call, case["tool"].items())) if "tool" in case else ()
    expected = case.raw.get("expect")
    ends_a_turn = isinstance(expected, dict) and expected.keys() & _OF_A_TURN
    kind: Kind = "tool" if given == ["tool"] and not ends_a_turn else "turn"
    return Scene(kind, prompt, replies, calls)


def _call(tool: Value) -> ToolCall:
    if "name" not in tool.mapping(TOOL_KEYS):
        raise tool.error("A tool call needs the tool's `name`.")
    given = tool.raw.get("result")
    if isinstance(given, dict | list):
        result = json.dumps(given, ensure_ascii=False)
    else:
        result = "" if given is None else tool["result"].text()
    times = tool["repeat"].count(limits.FILE_BYTES // (len(result) or 1)) if "repeat" in tool else 1
    return ToolCall(
        tool["name"].text(),
        tool["input"].mapping().raw if "input" in tool else {},
        result * times,
        "succeeded" not in tool or tool["succeeded"].flag(),
    )


def _expect(case: Value, scene: Scene, lineup: Lineup) -> dict[str, Any]:
    if not case.raw.get("expect"):
        raise case.error("This case expects nothing, so it could never fail. Add `expect`.")
    expect = case["expect"].mapping(EXPECT_KEYS)
    own = {
        "turn": (*_OF_A_TURN, "tool"),
        "tool": ("tool",),
        "answer": ("answer",),
        "context": ("answer",) if scene.context.get("hook_event_name") == "Stop" else (),
    }[scene.kind]
    for key in expect.raw:
        if key not in own and key not in _OF_ANY_CASE:
            usable = ", ".join((*own, *_OF_ANY_CASE))
            raise expect[key].error(f"This {scene.kind} case has no `{key}`. It has: {usable}.")
    return {key: _expectation(key, expect[key], lineup) for key in expect.raw}


def _expectation(key: str, value: Value, lineup: Lineup) -> Any:
    if key in _CHOICES:
        return value.choice(_CHOICES[key])
    if key == "rejections":
        return value.count(REJECTION_LIMIT)
    if key in CEILINGS:
        return value.count(10**9)
    if key == "final_output":
        return value.text()
    if value.raw in ("", {}):
        raise value.error(f"An empty `{key}` always holds, so it expects nothing.")
    if key == "verdicts":
        value.mapping([hook.id for hook in lineup.hooks], "hook")
        return {hook: _verdicts(value[hook]) for hook in value.raw}
    return None if value.raw is None else value.text()


def _verdicts(value: Value) -> str | list[str]:
    verdicts = [each.choice(get_args(Verdict)) for each in value.items()]
    return verdicts if isinstance(value.raw, list) else verdicts[0]
