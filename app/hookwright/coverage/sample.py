"""Chooses the operations that coverage runs by default. The choice is the same every time."""

from collections import defaultdict
from zlib import crc32

from hookwright.catalogue import Operation, operations

_RUN_WHOLE = ("destroy", "reveal")
# The Azure CLI has a hundred services that are much alike. The other programs differ more.
_OF_AN_AZURE_SERVICE = 2
_OF_ANOTHER_SERVICE = 8


def default_operations() -> list[Operation]:
    """All that destroy or reveal, and a few reads and changes of every service."""
    groups: dict[tuple[str, str], list[Operation]] = defaultdict(list)
    for operation in operations():
        groups[operation.service, operation.effect].append(operation)
    chosen: set[Operation] = set()
    for (_, effect), group in groups.items():
        if effect in _RUN_WHOLE:
            chosen.update(group)
            continue
        # By a digest of the name, so that a newer catalogue keeps most of the sample.
        group.sort(key=lambda operation: crc32(operation.name.encode()))
        most = _OF_AN_AZURE_SERVICE if group[0].program == "az" else _OF_ANOTHER_SERVICE
        chosen.update(group[:most])
    return [operation for operation in operations() if operation in chosen]
