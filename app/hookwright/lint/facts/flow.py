"""Follows a script through its branches, and keeps what holds on all of them or on some."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from hookwright.lint.facts.json_text import printed
from hookwright.lint.facts.model import Ending, Facts, Mention, Output, PrintedReply, Stream
from hookwright.lint.facts.values import (
    HOLE,
    UNKNOWN,
    Dynamic,
    Object,
    Values,
    either,
    quotes_of,
    text_of,
)
from hookwright.spec.tree import Position

Arm = Callable[[], object]
Scope = Literal["function", "loop", "subshell"]

_MOST_WORK = 400_000  # steps, after which lint gives up on a script
_ITEMS_COPIED_IN_A_STEP = 8
_START = Position(1, 1)


class CannotFollowError(Exception):
    """The script is beyond this reader, which then claims nothing about it."""

    def __init__(self, reason: str, at: Position = _START) -> None:
        super().__init__(reason)
        self.mention = Mention(at, reason)


class FailureTest(NamedTuple):
    """A condition on `tool_succeeded`."""

    at: Position
    failed_when: bool  # the outcome that it has only after the tool has failed

    @classmethod
    def of(cls, at: Position, value: object) -> "FailureTest | None":
        if isinstance(value, Dynamic) and value.failed_when is not None:
            return cls(at, value.failed_when)
        return None

    @classmethod
    def of_comparison(cls, at: Position, value: object, wanted: str) -> "FailureTest | None":
        """For a test of whether the value equals this text."""
        test = cls.of(at, value)
        if test is None or wanted.lower() not in ("true", "false"):
            return None
        return test if wanted.lower() == "true" else test.negated()

    def negated(self) -> "FailureTest":
        return FailureTest(self.at, not self.failed_when)


@dataclass
class _State:
    variables: dict[str, Values] = field(default_factory=dict)
    surely: frozenset[Output] = frozenset()  # printed on every way here, and `maybe` on some
    maybe: frozenset[Output] = frozenset()
    last_replies: frozenset[Output] = frozenset()  # printed with no exit or return since
    stdin_was_read: bool = False
    failure_test: Position | None = None  # set where only a failed tool leads here
    is_reachable: bool = True


def _merge(states: list[_State]) -> _State:
    reachable = [state for state in states if state.is_reachable]
    first, *others = reachable or states[:1]
    merged = replace(first, variables=dict(first.variables))
    for other in others:
        for name, values in other.variables.items():
            if (mine := merged.variables.get(name, ())) is not values:
                merged.variables[name] = either(mine, values)
        merged.surely &= other.surely
        merged.maybe |= other.maybe
        merged.last_replies |= other.last_replies
        merged.stdin_was_read &= other.stdin_was_read
        if other.failure_test is None:
            merged.failure_test = None
    return merged


class Flow:
    def __init__(self) -> None:
        self.facts, self.state = Facts(), _State()
        self.scopes: list[tuple[Scope, list[_State]]] = []
        self.exits_seen = 0  # how many exits, returns and breaks have been met
        self.work = 0
        self.open_branches = 0
        self.in_error_handler = False
        self.first_uses: dict[str, str] = {}  # each file, with the mode it was first opened in
        self.subshell_rejections: list[Position] = []

    @property
    def variables(self) -> dict[str, Values]:
        return self.state.variables

    @property
    def is_conditional(self) -> bool:
        """Whether what is being followed holds for only some runs, or only in a subshell."""
        return self.open_branches > 0 or any(kind == "subshell" for kind, _ in self.scopes)

    def spend(self, work: int = 1) -> None:
        self.work += work
        if self.work > _MOST_WORK:
            raise CannotFollowError("it has too many steps and branches")

    def branches(self, arms: Iterable[Arm | None]) -> None:
        """Exactly one of the arms runs. None is an arm that does nothing."""
        before, exits_seen, ends = self.state, self.exits_seen, []
        self.open_branches += 1
        for arm in arms:
            self.spend((len(before.variables) + len(before.maybe)) // _ITEMS_COPIED_IN_A_STEP)
            self.state = replace(before, variables=dict(before.variables), last_replies=frozenset())
            if arm:
                arm()
            ends.append(self.state)
        self.open_branches -= 1
        self.state = _merge(ends or [before])
        if self.exits_seen == exits_seen:
            self.state.last_replies |= before.last_replies

    def perhaps(self, arm: Arm) -> None:
        self.branches([arm, None])

    def choose(self, test: FailureTest | None, then: Arm | None, otherwise: Arm | None) -> None:
        self.branches([self.assuming(test, True, then), self.assuming(test, False, otherwise)])

    def assuming(self, test: FailureTest | None, outcome: bool, arm: Arm | None) -> Arm | None:
        """The arm that runs when the test has this outcome."""
        if test is None or test.failed_when != outcome:
            return arm

        def after_failure() -> None:
            self.state.failure_test = test.at
            if arm:
                arm()

        return after_failure

    def note_effect(self) -> None:
        """The script rejects or adds context here."""
        if self.state.is_reachable and self.state.failure_test:
            self.facts.failure_branches.append(self.state.failure_test)

    def skip(self, at: Position, what: str) -> None:
        self.facts.unread.append(Mention(at, what))

    def scope(self, kind: Scope, body: Arm) -> None:
        self.scopes.append((kind, []))
        body()
        _, left_early = self.scopes.pop()
        self.state = _merge([self.state, *left_early])

    def leave(self, kind: Scope) -> bool:
        """Goes to the end of the nearest such scope, if there is one."""
        left = next((left for each, left in reversed(self.scopes) if each == kind), None)
        if left is not None:
            left.append(replace(self.state, variables=dict(self.variables)))
            self._stop()
        return left is not None

    def _stop(self) -> None:
        self.state.is_reachable = False
        self.exits_seen += 1

    def say(self, at: Position, stream: Stream, values: Values) -> None:
        """An `Object` among the values is printed as JSON."""
        replies = tuple(PrintedReply.of(value) for value in values if isinstance(value, Object))
        if replies:
            self.emit(Output(at, stream, Dynamic(), replies))
        else:
            self.emit(printed(at, stream, Dynamic(text_of(values), quotes_of(values))))

    def emit(self, output: Output) -> None:
        state = self.state
        self.spend(len(state.maybe) // _ITEMS_COPIED_IN_A_STEP)
        if not state.is_reachable:
            self.facts.dead_rejections += [r.at for r in output.replies if r.rejects]
            return
        self.facts.outputs.append(output)
        if any(reply.has_effect for reply in output.replies):
            self.note_effect()
        state.surely |= {output}
        state.maybe |= {output}
        if output.replies and output.stream == "stdout":
            self.facts.double_replies += [(earlier, output) for earlier in state.last_replies]
            state.last_replies = frozenset({output})

    def run_unknown_code(self, at: Position) -> None:
        """Code that we cannot read may print anything, or exit."""
        self.say(at, "stdout", UNKNOWN)
        self.say(at, "stderr", UNKNOWN)
        self.state.last_replies = frozenset()
        self.exits_seen += 1

    def exit(self, at: Position, code: Any, cause: Literal["exit", "last test"] = "exit") -> None:
        if code == 2:
            self.note_effect()
        if self.leave("subshell"):
            if code == 2:
                self.subshell_rejections.append(at)
            return
        state = self.state
        number = int(code) if isinstance(code, int) else None
        if state.is_reachable:
            why = "error handler" if self.in_error_handler else cause
            self.facts.endings.append(Ending(at, number, state.surely, state.maybe, why))
        elif number == 2:
            self.facts.dead_rejections.append(at)
        self._stop()

    def read_stdin(self, at: Position) -> None:
        if self.state.stdin_was_read and self.state.is_reachable:
            self.facts.empty_reads.append(Mention(at, "an earlier read has taken all of it"))
        self.state.stdin_was_read = True

    def use_file(self, at: Position, name: str, mode: str) -> None:
        """A file is kept if this run writes to it without having started it afresh."""
        if not name.strip(f"{HOLE}/") or name.startswith("/dev/"):
            return
        first_mode = self.first_uses.setdefault(name, mode)
        if first_mode != "w" and mode != "r":
            self.facts.kept_files.append(Mention(at, name))

    def finish(self) -> Facts:
        facts, state = self.facts, self.state
        if state.is_reachable:
            facts.endings.append(Ending(_START, 0, state.surely, state.maybe, "end"))
        reached = {at for at, _ in facts.rejections}
        facts.dead_rejections = [at for at in facts.dead_rejections if at not in reached]
        return facts
