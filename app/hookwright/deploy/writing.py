"""Writes one document, and believes only what it reads back."""

from itertools import count

from hookwright.agent_api.agent import Agent
from hookwright.agent_api.connection import Body
from hookwright.agent_api.errors import AgentError, NoAnswerError, TransientError
from hookwright.deploy.differences import differences
from hookwright.deploy.records import Change


class UnknownOutcomeError(AgentError):
    pass


class ChangedError(AgentError):
    def __init__(self, change: Change) -> None:
        super().__init__(f"The {change.title} changed after the plan was made. Plan again.")


class Writer:
    def __init__(self, agent: Agent) -> None:
        self.agent = agent
        self.wrote = False  # whether anything may have landed

    def write(self, change: Change, live: Body | None) -> Body | None:
        """Returns what the target holds afterwards."""
        stored = self._send(change, live)
        if change.keeps_old_type(stored):
            return self._replace(change, stored)
        unchanged = not differences(live, stored)
        if unchanged and not all(each.is_dropped_setting for each in change.unmet(stored)):
            raise UnknownOutcomeError(
                f"The write of the {change.title} was accepted, but does not show. "
                "It may still arrive: resume to check again."
            )
        return stored

    def _replace(self, change: Change, live: Body | None) -> Body | None:
        try:
            self.write(change.model_copy(update={"after": None}), live)
            if (stored := self._send(change, None)) and not change.keeps_old_type(stored):
                return stored
            reason = "The new type was not stored."
        except AgentError as error:
            reason = str(error)
        failure = f"The {change.title} could not be replaced. {reason}"
        undo = change.model_copy(update={"before": None, "after": change.before})
        try:
            restored = self._send(undo, self.agent.get(change.kind, change.name))
        except AgentError:
            restored = None
        if undo.unmet(restored):
            raise UnknownOutcomeError(
                f"{failure} The old hook could not be put back either, so nothing may be "
                "guarding. Resume or roll back."
            )
        raise AgentError(f"{failure} The old hook is back.")

    def _send(self, change: Change, live: Body | None) -> Body | None:
        may_arrive = False
        for attempt in count():
            try:
                self._request(change)
                break
            except TransientError as error:
                may_arrive |= isinstance(error, NoAnswerError)
                is_last = not self.agent.patience.wait_to_retry(error, attempt)
                if may_arrive or error.may_have_landed:
                    seen = self._read_back(change, live, patiently=may_arrive)
                    if differences(live, seen):
                        self.wrote = True
                        return seen
                elif not is_last and differences(live, self.agent.get(change.kind, change.name)):
                    raise ChangedError(change) from None
                if is_last and may_arrive:
                    raise self._unknown(change, error) from None
                if is_last:
                    raise
            except AgentError as error:
                if may_arrive:
                    raise self._unknown(change, error) from None
                raise
        self.wrote = True
        return self._read_back(change, live, patiently=True)

    def _request(self, change: Change) -> None:
        if change.after is None:
            self.agent.delete(change.kind, change.name)
        else:
            self.agent.put(change.kind, change.name, change.after)

    def _read_back(self, change: Change, old: Body | None, patiently: bool) -> Body | None:
        """Reads until the target agrees, or has settled on something else that is new."""
        patience, earlier = self.agent.patience, old
        waits = iter(patience.read_backs if patiently else ())
        while True:
            try:
                seen = self.agent.get(change.kind, change.name)
            except AgentError as error:
                raise self._unknown(change, error) from None
            has_settled = seen == earlier and differences(old, seen)
            if not change.unmet(seen) or has_settled or (wait := next(waits, None)) is None:
                return seen
            earlier = seen
            patience.sleep(wait)

    def _unknown(self, change: Change, error: AgentError) -> UnknownOutcomeError:
        self.wrote = True
        return UnknownOutcomeError(f"The {change.title} may or may not be written. {error}")
