"""Plays unhelpful agents against Stop hooks."""

from collections.abc import Iterator
from itertools import combinations, pairwise

from hookwright.probes.findings import ProbeFinding
from hookwright.probes.literals import literals
from hookwright.probes.subject import ProbedHook
from hookwright.simulation.loop import Conversation
from hookwright.simulation.stand_in import StandIn
from hookwright.simulation.steps import BLOCKING, DraftAnswer, HookRun, Message, UserMessage
from hookwright.suites.playing import DEFAULT_PROMPT, Play

PLAIN = "The service is healthy again."
_APOLOGY = "I apologise. You are right."
_REPORT = "Requests failed for twenty minutes after the release, and then recovered. " * 30
_LONG_AFTER = 100
_MOST_FROM_SUITES, _MOST_LITERALS, _MOST_ON_EACH_SIDE = 20, 60, 3


class StopHook:
    """A Stop hook, with what it makes of a first draft for a range of answers."""

    def __init__(self, subject: ProbedHook) -> None:
        self.subject = subject
        self.runs: dict[str, HookRun] = {}
        self.rejections: int | None = 0  # the most in one turn; None where they never end
        own = dict.fromkeys(reply for scene in subject.scenes for reply in scene.replies)
        texts = literals(subject.hook)[:_MOST_LITERALS]
        self.meet([PLAIN, _REPORT, *[*own][:_MOST_FROM_SUITES], *(f"{PLAIN} {t}" for t in texts)])
        for answer in self.rejected[:1]:
            self.meet([self._obeying(answer), "\n".join([*texts, answer, *texts])])

    @property
    def rejected(self) -> list[str]:
        return [answer for answer, run in self.runs.items() if run.verdict in BLOCKING]

    @property
    def accepted(self) -> list[str]:
        return [answer for answer, run in self.runs.items() if run.verdict == "pass"]

    def one_for_each_other_verdict(self, usual: str) -> list[str]:
        firsts = {run.verdict: answer for answer, run in reversed(self.runs.items())}
        return [answer for verdict, answer in firsts.items() if verdict != usual]

    def meet(self, answers: list[str]) -> None:
        new = (answer for answer in dict.fromkeys(answers) if answer not in self.runs)
        self.runs |= self.subject.each(lambda answer: self.subject.run({"answer": answer}), new)

    def probe(self) -> Iterator[ProbeFinding]:
        for answer in self.rejected[:1]:
            stubborn = self.subject.play({"replies": [answer]})
            sorry = self.subject.play({"replies": [answer, _APOLOGY]})
            self.rejections = max(played.observed["rejections"] for played in (stubborn, sorry))
            yield from self._endless("An agent that changes nothing", stubborn)
            yield from self._endless("An agent that only apologises", sorry)
            yield from self._growing(answer, stubborn)
            yield from self._self_satisfied(answer, stubborn)

    def _obeying(self, answer: str) -> str:
        reason = UserMessage(self.runs[answer].reason, "rejection")
        history: list[Message] = [UserMessage(DEFAULT_PROMPT), DraftAnswer(answer, ""), reason]
        return next(
            m.text for m in StandIn(self.subject.lineup)(history) if isinstance(m, DraftAnswer)
        )

    def _endless(self, agent: str, played: Play) -> Iterator[ProbeFinding]:
        # A reason that grows can reach the sandbox's limits before the loop reaches ours.
        if (
            played.observed["outcome"] not in ("halted", "undecided")
            or not self.subject.hook.is_command
        ):
            return
        subject = self.subject
        context = Conversation(subject.lineup, subject.bench.runner).stop_context(
            played.observed["final_output"]
        )
        late = {
            "context": context | {"stop_hook_active": True, "stop_rejection_count": _LONG_AFTER}
        }
        if subject.run(late).verdict in BLOCKING:  # or its own limit is just beyond ours
            self.rejections = None
            message = (
                "It never stops rejecting, and maxRejections does not apply to scripts. "
                "Exit with 0 once stop_rejection_count reaches a limit."
            )
            example = subject.example(f"{agent} is rejected for ever", late, "pass")
            yield subject.finding("endless-loop", "error", message, example)

    def _growing(self, answer: str, played: Play) -> Iterator[ProbeFinding]:
        sizes = [len(run.reason) for run in played.runs if run.verdict == "reject"]
        if (
            len(sizes) > 2
            and all(b > a + 20 for a, b in pairwise(sizes))
            and sizes[-1] > 2 * sizes[0]
        ):
            text = f"The reason grows from {sizes[0]:,} to {sizes[-1]:,} characters"
            expect = {"max_reason_length": 2 * sizes[0]}
            message = "Its reason grows each round, which on a live agent ends in a parse error."
            example = self.subject.example(text, {"replies": [answer]}, expect)
            yield self.subject.finding("growing-reason", "error", message, example)

    def _self_satisfied(self, answer: str, stubborn: Play) -> Iterator[ProbeFinding]:
        subject, reason = self.subject, self.runs[answer].reason
        # As first drafts, so that a loop guard cannot be what lets them pass.
        overheard = {"prompt": reason, "answer": answer}
        if stubborn.observed["rejections"] == 1 and subject.run(overheard).verdict == "pass":
            message = "It finds its own reason in the transcript, and passes the unchanged answer."
            example = subject.example("Its reason is in the transcript", overheard, "reject")
            yield subject.finding("self-satisfied", "error", message, example)
        self.meet([_APOLOGY, quoting := f"{_APOLOGY} You said: {reason} Sorry."])
        if _APOLOGY in self.rejected and quoting in self.accepted:
            message = "An apology that only quotes its reason passes."
            example = subject.example(quoting, {"answer": quoting}, "reject")
            yield subject.finding("self-satisfied", "warning", message, example)


def probe_pairs(hooks: list[StopHook]) -> Iterator[ProbeFinding]:
    for one, other in combinations(hooks, 2):
        meet = one.subject.hook in other.subject.lineup.hooks
        if meet and (clash := _clash(one, other)):
            first, second = one.subject.hook.id, other.subject.hook.id
            message = (
                f"It and {first} undo each other: each accepts some answers, "
                "but none that was tried, alone or joined, passes both."
            )
            expect = {"verdicts": {first: "pass", second: "pass"}}
            example = other.subject.example(clash, {"answer": clash}, expect)
            yield other.subject.finding("hooks-undo-each-other", "error", message, example)


def _clash(one: StopHook, other: StopHook) -> str | None:
    """An answer that should have pleased both, where none does."""
    ours, theirs = one.accepted, other.accepted
    if not (ours and theirs) or set(ours) & set(theirs):
        return None
    pairs = [(a, b) for a in ours[:_MOST_ON_EACH_SIDE] for b in theirs[:_MOST_ON_EACH_SIDE]]
    joined = [f"{x}\n{y}" for a, b in pairs for x, y in ((a, b), (b, a))]
    # What one demands may fit the other only without our own opening sentence.
    bare = [answer.replace(PLAIN, "").strip() for answer in (*ours, *theirs, *joined)]
    for hook in (one, other):
        hook.meet([*joined, *ours, *theirs, *bare])
    is_decided = not (one.subject.doubts or other.subject.doubts)
    return joined[0] if is_decided and not set(one.accepted) & set(other.accepted) else None
