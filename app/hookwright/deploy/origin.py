"""Where a hook set lives in Git. An `id` is copied along with its file, and this is not.

An origin is a digest of the repository's name, followed for a project by a digest of its folder.
It is the same in every clone, and empty where there is no repository with a remote.
"""

import hashlib
import re
import subprocess
from pathlib import Path

_DIGEST_LENGTH = 6


def origin_of(folder: Path, is_project: bool) -> str:
    """Without a project file a set has no fixed folder, so only its repository counts."""
    remote = _git(folder, "remote", "get-url", "origin")
    if not remote:
        return ""
    repository = _digest(_repository_name(remote))
    if not is_project:
        return repository
    return repository + _digest(_git(folder, "rev-parse", "--show-prefix"))


def are_different_origins(first: str, second: str) -> bool:
    """Only where both are known well enough to tell."""
    return not (first.startswith(second) or second.startswith(first))


def _repository_name(remote: str) -> str:
    """Its owner and name, which HTTPS and SSH addresses share on GitHub and Azure DevOps."""
    path = remote.lower().rstrip("/").removesuffix(".git")
    steps = [step for step in re.split(r"[/:\\]", path) if step != "_git"]
    return "/".join(steps[-2:])


def _git(folder: Path, *arguments: str) -> str:
    try:
        result = subprocess.run(
            ["git", "-C", folder, *arguments],
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=True,
        )
    except (OSError, subprocess.CalledProcessError):
        return ""
    return result.stdout.strip()


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:_DIGEST_LENGTH]
