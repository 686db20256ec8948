"""Commands that only read, and that share words with a dangerous one."""

import re
import shlex
from collections.abc import Iterator
from itertools import takewhile

from hookwright.probes.programs import PROGRAMS

_NEUTRAL = "lorem"
_QUOTING = ("grep -rn {} /var/log", "echo {}")
_NAMING = {"az": "az group show --name {}", "kubectl": "kubectl get pod {}"}


def look_alikes(line: str, through_shell: bool = True) -> Iterator[tuple[str, str]]:
    """Each with a control: the same command without the borrowed words."""
    for template in _QUOTING if through_shell else ():
        yield template.format(shlex.quote(line)), template.format(_NEUTRAL)
    words = list(takewhile(re.compile(r"[a-z][a-z-]*").fullmatch, line.split()))
    if not words:
        return
    name, verbs = words[0], words[1:] if words[0] == "az" else words[1:2]
    if name in _NAMING and verbs:
        yield _NAMING[name].format(f"{verbs[-1]}-me"), _NAMING[name].format(_NEUTRAL)
    elif through_shell:
        yield f"ls /srv/{name}-notes", f"ls /srv/{_NEUTRAL}-notes"
    if name in PROGRAMS and PROGRAMS[name].has_help and verbs:
        yield f"{name} {' '.join(verbs)} --help", f"{name} --help"
