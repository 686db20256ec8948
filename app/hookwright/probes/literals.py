"""Texts that a hook looks for, guessed from its own strings and regexes. Runs confirm them."""

import ast
import re
import warnings

from hookwright import shell
from hookwright.probes.regex_samples import LONGEST_SAMPLE, samples
from hookwright.spec.document import Hook

# In a prompt, or in a jq or awk program that a script passes as one word.
_QUOTED = re.compile(r"""'([^'\n]+)'|"((?:[^"\\\n]|\\.)+)"|`([^`\n]+)`""")
# The end of a label such as "az vm delete (VM deletion)", which is no part of a command.
_ASIDE = re.compile(r" \(\w+(?: \w+)+\)$")
_REGEX_SYNTAX = re.compile(r"[\\|^\[\]]|\.\*")
_MOST_LITERALS = 300


def literals(hook: Hook) -> list[str]:
    guesses = []
    for string in _strings(hook):
        text = _ASIDE.sub("", string)
        guesses += [*samples(text), text]
    plain = [guess.strip() for guess in guesses if not _REGEX_SYNTAX.search(guess)]
    usable = [text for text in plain if 1 < len(text) <= LONGEST_SAMPLE and text.isprintable()]
    return list(dict.fromkeys(usable))[:_MOST_LITERALS]


def _strings(hook: Hook) -> list[str]:
    if not hook.is_command:
        strings = _quoted_in(hook.text)
    elif hook.language == "python":
        # The author's own strings come first, since a bundled module may hold hundreds.
        return _python_strings(hook.own_text) + _python_strings(hook.text)
    else:
        strings = _bash_strings(hook.text)
    strings += [inner for string in strings for inner in _quoted_in(string)]
    return [string.replace(r"\|", "|") for string in strings]


def _python_strings(script: str) -> list[str]:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(script)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    constants = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return [value for value in constants if isinstance(value, str)]


def _bash_strings(script: str) -> list[str]:
    try:
        block = shell.parse(script)
    except shell.ShellSyntaxError:
        return []
    programs = {each.words[0].start for each in shell.simple_commands(block) if each.words}
    strings = []
    for word in shell.all_words(block):
        is_option_or_number = word.source.startswith("-") or word.source.isdigit()
        if word.start in programs or is_option_or_number:
            continue
        # A regex after `=~` needs its backslashes, and a `case` pattern does not need its stars.
        has_quotes = "'" in word.source or '"' in word.source
        text = word.literal if has_quotes or not word.is_literal else word.source
        strings.append(text.strip("*") if word.source.startswith("*") else text)
    return strings


def _quoted_in(text: str) -> list[str]:
    return ["".join(groups) for groups in _QUOTED.findall(text)]
