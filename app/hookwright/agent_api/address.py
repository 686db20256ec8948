"""Which addresses may be spoken to. An Azure token goes nowhere else."""

import re

from hookwright.errors import HookwrightError

ARM = "https://management.azure.com"
LOOPBACK_HOSTS = ("127.0.0.1", "localhost", "[::1]")

# Whole-string patterns leave nothing for two URL parsers to disagree about.
_FLAGS = re.ASCII | re.IGNORECASE
_AZURE = re.compile(r"https://((?:[a-z0-9][a-z0-9-]{0,62}\.){1,8}azuresre\.ai)(?::443)?/*", _FLAGS)
_LOOPBACK = re.compile(
    rf"(https?://(?P<host>{'|'.join(map(re.escape, LOOPBACK_HOSTS))})"
    r"(?::(?P<port>[1-9]\d{0,4}))?)(?P<path>(?:/[\w-][\w.-]*)*)/*",
    _FLAGS,
)


class AddressError(HookwrightError):
    pass


def is_loopback(url: str) -> bool:
    return bool(_LOOPBACK.fullmatch(url))


def endpoint(url: str) -> str:
    """The one spelling of an agent's address."""
    url = url.strip()
    if azure := _AZURE.fullmatch(url):
        return f"https://{azure[1].lower()}"
    local = _LOOPBACK.fullmatch(url)
    if local and int(local["port"] or 0) < 2**16 and "/api/" not in f"{local['path']}/":
        return local[1].lower() + local["path"]
    shown = re.sub(r"[^/]*@|(?<=[?#]).*", "…", url[:200])  # Either part may hold a secret.
    raise AddressError(f"{shown or 'An empty address'} is not an agent's endpoint. {_advice(url)}")


def spellings(url: str) -> set[str]:
    """The endpoints that may be this same agent."""
    if local := _LOOPBACK.fullmatch(url):
        return {url.replace(local["host"], host, 1) for host in LOOPBACK_HOSTS}
    return {url}


def _advice(url: str) -> str:
    if "/api" in url:
        return "Give only the part before /api."
    if "azure.com" in url or url.lower().startswith("/subscriptions/"):
        return "That is the portal or Resource Manager; `hookwright discover` lists endpoints."
    return (
        "Give https://NAME--ID.HASH.REGION.azuresre.ai with no port or path, "
        "or an emulator such as http://127.0.0.1:8765."
    )
