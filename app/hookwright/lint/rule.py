"""What a rule is made of. A rule names a field; the engine finds its line."""

import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from hookwright.lint.facts.model import PrintedReply
from hookwright.lint.facts.prompt import asked_for
from hookwright.lint.findings import CERTAINTIES, Certainty, Fix, Severity
from hookwright.lint.near_misses import Matcher
from hookwright.lint.script import HookScript, is_runnable
from hookwright.spec.document import Document, Hook
from hookwright.spec.fields import CONTEXT_FIELDS, TOOL_EVENTS
from hookwright.spec.hook_set import HookFile, HookSet
from hookwright.spec.problems import Problem, problems
from hookwright.spec.tools import KNOWN_TOOLS
from hookwright.spec.tree import KeyPath, Position

T = TypeVar("T")


@dataclass(frozen=True)
class LintSubject:
    """What is being linted."""

    hook_set: HookSet
    catalogue: tuple[str, ...] | None
    thorough: bool

    @cached_property
    def hooks(self) -> list[Hook]:
        return self.hook_set.hooks

    @cached_property
    def scripts(self) -> list[HookScript]:
        return [HookScript(hook) for hook in self.hooks if is_runnable(hook)]

    @cached_property
    def matchers(self) -> list[Matcher]:
        """The valid matchers of tool hooks, other than `*`."""
        is_live = self.catalogue is not None
        tools = KNOWN_TOOLS if self.catalogue is None else self.catalogue
        invalid = {(d, problem.path) for d, problem in self.problems}
        return [
            Matcher(hook, tools, is_live)
            for hook in self.hooks
            if hook.event in TOOL_EVENTS
            and hook.matcher.strip() not in ("", "*")
            and (hook.document, (*hook.path, "matcher")) not in invalid
        ]

    @cached_property
    def replies(self) -> list[tuple[Hook, PrintedReply]]:
        """What each script can print, and what each prompt asks its judge for."""
        printed = [(s.hook, reply) for s in scripts(self) for reply in s.facts.replies]
        return printed + [(hook, reply) for hook in prompts(self) for reply in asked_for(hook.text)]

    @cached_property
    def problems(self) -> list[tuple[Document, Problem]]:
        return [(d, problem) for d in self.hook_set.documents for problem in problems(d)]


@dataclass(frozen=True)
class Hit:
    about: HookFile | Document | Hook
    where: KeyPath | Position  # a path below `about`, or a place in a hook's text or in a file
    message: str
    fix: Fix | None = None
    severity: Severity | None = None  # these two default to the rule's
    certainty: Certainty | None = None


@dataclass(frozen=True)
class Rule:
    name: str
    severity: Severity
    certainty: Certainty
    summary: str
    explanation: str  # Markdown
    bad: str
    good: str
    can_be_ignored: bool
    means_broken: bool  # a warning of this rule says that the hook cannot work
    check: Callable[[LintSubject], Iterable[Hit]]

    def page(self) -> str:
        """The rule's page, in Markdown."""
        ignoring = (
            f"To ignore it: `# hookwright: ignore[{self.name}] your reason`."
            if self.can_be_ignored
            else "It cannot be ignored."
        )
        gate = "A warning of this rule fails `hookwright check`. " if self.means_broken else ""
        return (
            f"# {self.name}\n\n{self.summary}\n\n{self.explanation}\n\n"
            f"## Bad\n\n```yaml\n{self.bad}```\n\n## Good\n\n```yaml\n{self.good}```\n\n"
            f"Usual severity: {self.severity}. How sure: {self.certainty}. "
            f"{CERTAINTIES[self.certainty]}\n\n{gate}{ignoring}\n"
        )


def rule(
    over: Callable[[LintSubject], Sequence[T]],
    severity: Severity,
    certainty: Certainty,
    *,
    can_be_ignored: bool = True,
    means_broken: bool = False,
) -> Callable[[Callable[[T], Iterable[Hit]]], Rule]:
    """Makes a rule of a check. Its module gives the name, the text and the examples."""

    def build(check: Callable[[T], Iterable[Hit]]) -> Rule:
        module = sys.modules[check.__module__]
        summary, _, explanation = (module.__doc__ or "").partition("\n\n")
        return Rule(
            name=module.__name__.rpartition(".")[2].replace("_", "-"),
            severity=severity,
            certainty=certainty,
            summary=summary,
            explanation=explanation.strip(),
            bad=module.BAD.lstrip("\n"),
            good=module.GOOD.lstrip("\n"),
            can_be_ignored=can_be_ignored,
            means_broken=means_broken,
            check=lambda subject: [hit for each in over(subject) for hit in check(each)],
        )

    return build


def everything(subject: LintSubject) -> list[LintSubject]:
    return [subject]


def files(subject: LintSubject) -> list[HookFile]:
    return subject.hook_set.hook_files


def documents(subject: LintSubject) -> list[Document]:
    return subject.hook_set.documents


def hooks(subject: LintSubject) -> list[Hook]:
    return subject.hooks


def matchers(subject: LintSubject) -> list[Matcher]:
    return subject.matchers


def prompts(subject: LintSubject) -> list[Hook]:
    """Prompt hooks whose verdict is known to be read."""
    return [
        hook
        for hook in subject.hooks
        if hook.event in CONTEXT_FIELDS
        and hook.text_field == "prompt"
        and hook.text.strip()
        and (*hook.path, "prompt") not in hook.document.missing_side_files
    ]


def scripts(subject: LintSubject) -> list[HookScript]:
    """Scripts on the events whose input and output are known."""
    return [script for script in subject.scripts if script.hook.event in CONTEXT_FIELDS]
