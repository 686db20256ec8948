"""A stored plan as a person reads it: targets with the same change are shown once."""

from dataclasses import dataclass

from hookwright.deploy.records import TargetPlan
from hookwright.deploy.report import same_plans
from hookwright.rollouts.deploys import Deploy
from hookwright.workspace.targets import Target


@dataclass(frozen=True)
class SharedPlan:
    plan: TargetPlan
    targets: list[Target]


@dataclass(frozen=True)
class PlanSummary:
    shared_plans: list[SharedPlan]
    signed_in_as: list[str]
    changes: int
    changed_targets: int
    needs_prune: bool
    needs_force: bool


def plan_summary(deploy: Deploy) -> PlanSummary:
    target_at = {each.plan.target.url: each.target for each in deploy.target_deploys}
    plans = [each.plan for each in deploy.target_deploys]
    shared_plans = [
        SharedPlan(group[0], [target_at[plan.target.url] for plan in group])
        for group in same_plans(plans)
    ]
    changing = [each for each in shared_plans if each.plan.writes]
    return PlanSummary(
        shared_plans=shared_plans,
        signed_in_as=sorted({plan.signed_in_as for plan in plans if plan.signed_in_as}),
        changes=sum(len(each.plan.writes) * len(each.targets) for each in changing),
        changed_targets=sum(len(each.targets) for each in changing),
        needs_prune=any(plan.unagreed_losses for plan in plans),
        needs_force=any(plan.unagreed_overwrites for plan in plans),
    )
