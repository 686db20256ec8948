"""Reads calls.txt."""

from pathlib import Path


def labelled_calls():
    """Each is (effect, tool, text)."""
    calls = []
    heading = None
    for line in Path(__file__).with_name("calls.txt").read_text().splitlines():
        if line.startswith("[") and line.endswith("]"):
            heading = [*line[1:-1].split(), "RunInTerminal"][:2]
        elif line.startswith(" "):
            calls[-1][2] += "\n" + line[1:]
        elif line and heading:
            calls.append([*heading, line])
    return [tuple(call) for call in calls]


def input_of(tool, text):
    return {"code" if tool == "ExecutePythonCode" else "command": text}
