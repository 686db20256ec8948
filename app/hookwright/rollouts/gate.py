"""What must hold before anything is written. `shipping.start` is the only way past it."""

from sqlalchemy.orm import Session

from hookwright.errors import HookwrightError
from hookwright.rollouts import deploys, reviews
from hookwright.rollouts.deploys import Deploy, TargetDeploy


class GateError(HookwrightError):
    http_status = 409


def obstacles(db: Session, deploy: Deploy) -> list[str]:
    """Why this deploy may not start or resume now."""
    pending = [stop for stop in deploy.stops if not stop.delivery.is_good]
    if deploy.state == "rolled_back" or any(stop.undone for stop in deploy.stops):
        return ["This deploy was rolled back. Make a new plan."]
    if deploy.state == "stored":
        return ["Every target of this deploy is done."]
    found = deploy.refusals
    found += [f"{s.target.name} is no longer a target." for s in pending if s.target.removed]
    protected = [stop for stop in pending if stop.target.protected]
    if deploy.kind == "rollback":
        found += [text for s in pending if (text := against_rollback(s, deploy.undoes_id))]
        if deploys.alive(db, [deploy.undoes_id or ""]):
            found.append("The deploy is still running. Roll it back once it has stopped.")
        if protected and not deploy.reason:
            found.append("Give a reason for rolling a protected target back.")
    elif protected:
        found += _unapproved(db, deploy, protected)
    return found


def against_rollback(stop: TargetDeploy, deploy_id: str | None) -> str:
    if stop.target.protected and stop.target.last_written_by != deploy_id:
        return f"{stop.target.name} is protected, so only its last deploy can be rolled back."
    return ""


def _unapproved(db: Session, deploy: Deploy, protected: list[TargetDeploy]) -> list[str]:
    review = reviews.of_deploy(db, deploy.id)
    if review is None or review.decision != "approved":
        names = ", ".join(stop.target.name for stop in protected)
        return [f"A deploy to {names} needs the approval of someone who wrote no part of it."]
    if review.is_void:
        return ["The hook set changed after the approval, which voids it. Propose it again."]
    if later := [s.target.name for s in protected if s.target_id not in review.protected_ids]:
        return [f"{', '.join(later)} became protected after the proposal. Propose it again."]
    return [review.suite_problem] if review.suite_problem else []
