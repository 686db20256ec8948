"""Who plays the judge and the agent, with a model and without."""

import threading

from hookwright.llm import Model
from hookwright.simulation.agents import Agent
from hookwright.simulation.exact_judge import exact_judge
from hookwright.simulation.judges import Judge
from hookwright.simulation.lineup import Lineup
from hookwright.simulation.model_agent import ModelAgent
from hookwright.simulation.model_judge import ModelJudge
from hookwright.simulation.stand_in import StandIn


def judges_for(model: Model | None) -> tuple[Judge, ...]:
    """A model judges literal prompts too, since it may get them wrong as the service's does."""
    return (ModelJudge(model),) if model else (exact_judge,)


def agent_for(
    model: Model | None,
    lineup: Lineup,
    tool_result: str | None = None,
    cancel: threading.Event | None = None,
) -> Agent:
    if model:
        return ModelAgent(model, lineup, tool_result, cancel)
    return StandIn(lineup, tool_result=tool_result)
