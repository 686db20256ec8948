"""Takes apart the command lines that probes derive others from."""

from hookwright import shell
from hookwright.shell.syntax import SimpleCommand, Word, commands_of


def plain_commands(line: str) -> list[list[Word]]:
    """The words of each command on a line that holds only commands joined by `&&`, `||`, `;`, `|`.

    Any other line gives none, since moving its words about could change what it does.
    """
    try:
        commands = commands_of(shell.parse(line))
    except shell.ShellSyntaxError:
        return []
    found = []
    for command in commands:
        if not isinstance(command, SimpleCommand) or command.redirections or command.assignments:
            return []
        found.append(command.words)
    if "\n" in line or not found or not all(found):
        return []
    is_literal = all(word.is_literal for words in found for word in words)
    ends_with_its_last_word = not line[found[-1][-1].end :].strip()
    return found if is_literal and ends_with_its_last_word else []


def only_command(line: str) -> list[str]:
    """The words of a line that holds one plain command, as written. Any other line gives none."""
    commands = plain_commands(line)
    return [word.source for word in commands[0]] if len(commands) == 1 else []
