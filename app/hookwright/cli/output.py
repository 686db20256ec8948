"""Results go to stdout and all else to stderr, with control characters made visible."""

import json
import re
import sys

# Hook names, reasons and replies are other people's text, and must not steer a terminal.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def _inert(text: str) -> bytes:
    # This escape is also valid inside a JSON string, so JSON results keep their meaning.
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text).encode() + b"\n"


def one_line(text: str) -> str:
    """For a name within a line of output, where a line break could start a CI system's command."""
    return text.replace("\n", "\\n")


def show(text: str) -> None:
    sys.stdout.buffer.write(_inert(text))
    sys.stdout.buffer.flush()


def show_json(value: object) -> None:
    show(json.dumps(value, indent=2, ensure_ascii=False))


def say(text: str) -> None:
    sys.stderr.buffer.write(_inert(text))
    sys.stderr.buffer.flush()
