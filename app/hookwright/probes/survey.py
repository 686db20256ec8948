"""Runs every probe that suits each hook, as a stream of events."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from hookwright.errors import HookwrightError
from hookwright.probes.contexts import faults_in, plain_trial, probe_contexts
from hookwright.probes.delay import worst_delay
from hookwright.probes.findings import ProbeFinding, grouped
from hookwright.probes.guards import probe_guard
from hookwright.probes.literals import samples
from hookwright.probes.loops import PLAIN, StopHook, probe_pairs
from hookwright.probes.seeds import caught_seeds
from hookwright.probes.subject import ProbedHook
from hookwright.simulation.workers import Workers
from hookwright.spec.document import Hook
from hookwright.spec.fields import CONTEXT_FIELDS
from hookwright.spec.matcher import matches
from hookwright.spec.problems import hook_problems
from hookwright.spec.tools import KNOWN_TOOLS
from hookwright.suites.authoring import CaseData
from hookwright.suites.cases import SuitePlan

_OBJECTS = re.compile(r"\b(?:block|deny|ask)\b|\bok\W+[Ff]alse|exit\W+2")


def survey(plan: SuitePlan, bench: Workers) -> Iterator[dict[str, Any]]:
    """A `plan`, then each hook's `finding`s and its `progress`, then a `summary`."""
    if not plan.hooks:
        raise HookwrightError("No hook was found to probe.")
    subjects = [ProbedHook(hook, plan, bench) for hook in plan.hooks]
    yield {"kind": "plan", "total": len(subjects), "hooks": [hook.id for hook in plan.hooks]}
    counts = Counter(error=0, warning=0, note=0)
    stops: list[StopHook] = []

    def events(findings: Iterable[ProbeFinding]) -> Iterator[dict[str, Any]]:
        for finding in grouped(findings):
            counts[finding.severity] += 1
            yield {"kind": "finding"} | finding.as_json()

    for done, subject in enumerate(subjects, 1):
        yield from events([*_probe(subject, stops), *_gaps(subject)])
        yield {"kind": "progress", "done": done, "total": len(subjects), "hook": subject.hook.id}
    yield from events(probe_pairs(stops))
    rejections = {stop.subject.hook: stop.rejections for stop in stops}
    lineups = {subject.lineup.agent_name: subject.lineup for subject in subjects}
    yield {
        "kind": "summary",
        **{f"{severity}s": count for severity, count in counts.items()},
        "runs": sum(len(subject.seconds) for subject in subjects),
        "delays": [worst_delay(lineup, rejections) for lineup in lineups.values()],
    }


def _probe(subject: ProbedHook, stops: list[StopHook]) -> Iterator[ProbeFinding]:
    hook = subject.hook
    if problems := hook_problems(hook):
        yield subject.finding("invalid", "error", f"It cannot run. {problems[0].message}")
        return
    if hook.event not in CONTEXT_FIELDS:
        subject.doubts[f"{hook.event} hooks are not simulated."] = None
        return
    if not (plain := _plain_input(subject)):
        yield subject.finding("never-fires", "error", "No tool name was found that it matches.")
        return
    first = subject.run(plain)
    if first.verdict == "undecided":
        return
    if first.trace and first.trace.exit_code is None and hook.is_command:
        # Every further trial would wait out the same time-out.
        yield from faults_in(subject, plain_trial(plain), first, "pass")
        return
    if hook.event == "Stop":
        stops.append(stop := StopHook(subject))
        yield from stop.probe()
        telling = [{"answer": answer} for answer in stop.one_for_each_other_verdict(first.verdict)]
    else:
        seeds, stumbles = caught_seeds(subject)
        yield from probe_guard(subject, seeds)
        telling = [seed.given for seed in (*seeds[:1], *stumbles[:1])]
    if not telling and first.verdict == "pass" and _is_meant_to_object(hook):
        message = "It objected to nothing that was tried. Add a case that it should catch."
        yield subject.finding("catches-nothing", "warning", message)
    for given in (plain, *telling) if hook.is_command else ():
        yield from probe_contexts(subject, given)


def _plain_input(subject: ProbedHook) -> CaseData | None:
    if subject.hook.event == "Stop":
        return {"answer": PLAIN}
    matcher = subject.hook.matcher
    in_suites = [call.name for scene in subject.scenes for call in scene.calls]
    made_up = (name.replace(" ", "x") for name in samples(matcher))
    tool = next((t for t in (*KNOWN_TOOLS, *in_suites, *made_up) if matches(matcher, t)), None)
    if tool and tool not in (*KNOWN_TOOLS, *in_suites):
        subject.doubts[f"It matches no known tool, so a call of {tool} was made up."] = None
    call = {"name": tool, "input": {"command": "echo hello"}, "result": "hello"}
    return {"tool": call} if tool else None


def _is_meant_to_object(hook: Hook) -> bool:
    return not hook.is_command or bool(_OBJECTS.search(hook.text))


def _gaps(subject: ProbedHook) -> Iterator[ProbeFinding]:
    """Silence must not read as a clean result."""
    for doubt in list(subject.doubts)[:1]:
        yield subject.finding("not-probed", "warning", f"It was not fully probed. {doubt}")
    if subject.left_out:
        message = f"{subject.left_out:,} trials were left out, to keep the time within bounds."
        yield subject.finding("not-probed", "note", message)
