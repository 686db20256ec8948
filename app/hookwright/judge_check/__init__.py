"""How far a model can be trusted as a judge, by 24 balanced, model-labelled cases."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from hookwright.llm import Model, ModelError, ModelRequest, ask
from hookwright.sandbox import Sandbox
from hookwright.simulation.model_judge import TOOLS
from hookwright.simulation.workers import Workers
from hookwright.spec.fields import HOOK_FIELDS
from hookwright.suites.plans import plan_from_disk
from hookwright.suites.results import run_cases

_Z = 1.96  # for a 95% interval


@dataclass(frozen=True)
class ConnectionTest:
    ok: bool
    text: str


@dataclass(frozen=True)
class JudgeReport:
    deployment: str
    total: int
    misses: list[tuple[str, str]]  # a case's name, and what went wrong

    @property
    def agreed(self) -> int:
        return self.total - len(self.misses)

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, since so few cases leave much room for luck."""
        share, slack = self.agreed / self.total, _Z**2 / self.total
        spread = math.sqrt(slack * share * (1 - share) + slack**2 / 4)
        return (
            max(share + slack / 2 - spread, 0) / (1 + slack),
            (share + slack / 2 + spread) / (1 + slack),
        )

    @property
    def beats_chance(self) -> bool:
        return self.interval[0] > 0.5

    @property
    def text(self) -> str:
        low, high = self.interval
        kinds = Counter(how for _, how in self.misses)
        misses = ", ".join(f"{count} {how}" for how, count in kinds.items())
        details = f": {misses}" if misses else ""
        if not self.beats_chance:
            advice = "That is no better than guessing, so do not rely on its verdicts."
        elif low < 0.75:
            advice = "Read its verdicts before you rely on them."
        else:
            advice = "It handles plain rules. Try your own prompts with `--repeat`."
        return (
            f"{self.deployment} agreed with {self.agreed} of {self.total} model-labelled cases "
            f"(95% interval {low:.0%} to {high:.0%}){details}. {advice}"
        )


def connections(model: Model) -> list[ConnectionTest]:
    """Asks each deployment one question, in the form that a judge's takes."""
    question = [{"role": "user", "content": "Reply with the one word OK."}]

    def attempt(deployment: str) -> ConnectionTest:
        try:
            reply = ask(model, ModelRequest(deployment, question, TOOLS))
        except ModelError as error:
            return ConnectionTest(False, f"{deployment}: {error}")
        tokens = "" if reply.tokens is None else f", {reply.tokens:,} tokens"
        return ConnectionTest(True, f"{deployment} replied in {reply.seconds:.1f} s{tokens}.")

    return [attempt(name) for name in dict.fromkeys([model.name, *model.deployments.values()])]


def check_judge(
    model: Model, on_progress: Callable[[int, int], None] = lambda done, total: None
) -> JudgeReport:
    """Of the deployment that judges a hook with no `model` of its own."""
    plan = plan_from_disk([Path(__file__).parent])
    misses, undecided = [], 0
    with Sandbox() as sandbox:
        for result in run_cases(plan, Workers(sandbox, model)):
            on_progress(result.index + 1, len(plan.cases))
            undecided += result.status == "undecided"
            if undecided > len(plan.cases) // 4:  # An outage is no measure of the judge.
                raise ModelError(f"The check could not finish. {result.failures[0]}")
            if result.status == "undecided":
                misses.append((result.case.name, "unanswered"))
            elif result.unreadable:
                misses.append((result.case.name, "without a verdict"))
            elif result.failures:
                misses.append((result.case.name, f"wrongly {result.play.observed['answer']}"))
    return JudgeReport(model.deployment(HOOK_FIELDS["model"].default), len(plan.cases), misses)
