"""REST calls, by their method and the action at the end of the URL."""

from hookwright.effects.arguments import Arguments
from hookwright.effects.files import writing_effect
from hookwright.effects.parts import (
    CHANGE,
    DESTROY,
    READ,
    REVEAL,
    UNKNOWN,
    Impact,
    Parts,
    ProgramCall,
    fits_any,
)
from hookwright.effects.verbs import verb_effect

METHODS = {"GET": READ, "HEAD": READ, "OPTIONS": READ, "PUT": CHANGE, "PATCH": CHANGE}
BODY_OPTIONS = "-d --data --data-raw --data-binary --data-urlencode --json -F --form --post-data"


def request_impact(method: str, url: str) -> Impact:
    method = method.upper()
    path = url.partition("?")[0].rstrip("/")
    effect = DESTROY if method == "DELETE" else METHODS.get(method, UNKNOWN)
    if method == "POST":
        action = path.partition("//")[2].partition("/")[2] if "//" in path else path
        action = action.rpartition("/")[2]
        effect = READ if fits_any("*resourcegraph/*", path.lower()) else verb_effect(action)
        if effect == UNKNOWN and action.lower() != "runcommand":
            effect = CHANGE
    elif effect == READ and fits_any("*.vault.*/secrets/* */oauth2/token", path):
        effect = REVEAL
    return Impact(effect, f"an HTTP {method[:10]} request")


def read_web_client(call: ProgramCall) -> Parts:
    """curl and wget."""
    other_options = "-X --request --method -H --header -o --output -u -w -m -A -T -x --max-time"
    arguments = Arguments(call.words, f"{BODY_OPTIONS} {other_options}".split())
    has_body = arguments.values(BODY_OPTIONS) and not arguments.match("-G|--get")
    implied = "PUT" if arguments.values("-T --upload-file") else "POST" if has_body else "GET"
    for method in arguments.values("-X --request --method")[-1:] or [implied]:
        urls = [word for word in arguments.operands if "/" in word]
        for url in urls or [""]:
            yield request_impact(method, url)
    for path in arguments.values("-o --output"):
        yield Impact(writing_effect(path, is_report=True), "a download over a file")
