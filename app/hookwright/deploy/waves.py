"""Environments are deployed one after another, in the order that the user has given."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from hookwright.errors import HookwrightError

Item = TypeVar("Item")

_BEFORE_PROD = ("dev", "test", "staging")


def in_waves(items: Iterable[Item], environment: Callable[[Item], str]) -> list[list[Item]]:
    """One wave to an environment, in the order in which each first appears."""
    waves: dict[str, list[Item]] = {}
    for item in items:
        waves.setdefault(environment(item).lower(), []).append(item)
    return list(waves.values())


def check_order(environments: Iterable[str]) -> None:
    """Refuses the one order that is surely a mistake. No other meaning is read into a name."""
    names = list(dict.fromkeys(name.lower() for name in environments))
    after_prod = names[names.index("prod") :] if "prod" in names else []
    if late := [name for name in after_prod if name in _BEFORE_PROD]:
        raise HookwrightError(
            f"prod is listed before {late[0]}, and environments are deployed in the order given. "
            f"List {late[0]} first."
        )
