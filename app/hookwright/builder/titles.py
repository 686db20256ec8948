"""What people call a hook."""

from hookwright.spec.document import Hook


def title(hook: Hook) -> str:
    """The comment right above a hook, since the service gives those of a custom agent no name."""
    source = hook.document.source
    end_of_line_above = source.text.rfind("\n", 0, source.offset(hook.path))
    if end_of_line_above < 0:
        return ""
    start = source.text.rfind("\n", 0, end_of_line_above) + 1
    line_above = source.text[start:end_of_line_above].strip()
    return line_above.strip("# ") if line_above.startswith("#") else ""
