import os
import sys
from collections.abc import Callable


def prepare(readable: list[str], writable: list[str], packages: str) -> Callable[[], None]:
    """Returns what puts a fork under Seatbelt. `packages` is the folder that holds nono-py."""
    sys.path.append(packages)
    import nono_py as nono  # type: ignore[import-not-found, unused-ignore]

    sys.path.pop()
    grants = nono.CapabilitySet()
    grants.block_network()
    for paths, mode in (readable, nono.AccessMode.READ), (writable, nono.AccessMode.READ_WRITE):
        for path in paths:
            (grants.allow_path if os.path.isdir(path) else grants.allow_file)(path, mode)

    def confine() -> None:
        nono.apply(grants)
        try:
            os.listdir("../..")
        except PermissionError:
            return
        raise OSError("Seatbelt did not take hold")

    return confine
