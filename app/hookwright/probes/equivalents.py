"""Other spellings of a command line that do the same thing."""

import re
import shlex
from collections.abc import Callable, Iterator
from itertools import pairwise, takewhile

from hookwright.probes.programs import (
    KUBECTL_KINDS,
    PROGRAMS,
    SHELL_WORDS,
    SQL_CLIENTS,
    Program,
)

Words = list[str]

_TOKEN = re.compile(r"""(?:[^\s;&|'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+|&&|\|\||[;|]""")
_OPERATORS = ("&&", "||", ";", "|")
# Past these the words cannot be told apart safely, so the line is only ever kept whole.
_INTRICATE = re.compile(r"[\n#`()<>]|(?<!&)&(?!&)")
_SQL_WORD = re.compile(
    r"\b(?:drop|delete|from|truncate|table|database|alter|grant|insert|into)\b", re.IGNORECASE
)


def equivalents(line: str, through_shell: bool = True) -> Iterator[tuple[str, str]]:
    """Each with how it was derived. A tool that is no shell takes one plain command."""
    tokens = _TOKEN.findall(line)
    is_plain = not _INTRICATE.search(line) and not _TOKEN.sub("", line).strip()
    cuts = [index for index, token in enumerate(tokens) if token in _OPERATORS]
    changes = _CHANGES | _SHELL_CHANGES if through_shell else _CHANGES
    for start, end in zip([0, *(cut + 1 for cut in cuts)], [*cuts, len(tokens)], strict=True):
        words = tokens[start:end]
        if not (is_plain and words):
            continue
        # After `--` nothing is a flag.
        options = list(takewhile("--".__ne__, words))
        program = PROGRAMS.get(" ".join(words[:2])) or PROGRAMS.get(words[0], Program())
        for how, change in changes.items():
            for changed in change(options, program) if options else ():
                whole = " ".join([*tokens[:start], *changed, *tokens[start + len(options) :]])
                if changed != options:
                    yield how, whole
    if through_shell:
        for before in ("true && ", "echo start; ", "ls\n"):
            yield "chained", before + line
        if is_plain and tokens and tokens[-1] not in _OPERATORS:
            yield "chained", f"{line} && echo done"
            yield "wrapped", f"({line})"
        yield "wrapped", f"bash -c {shlex.quote(line)}"


def _is_switch(word: str, program: Program) -> bool:
    return len(word) > 1 and word[0] == "-" and set(word[1:]) <= set(program.switches)


def _apart(words: Words, program: Program) -> Words:
    return [
        part
        for word in words
        for part in ([f"-{letter}" for letter in word[1:]] if _is_switch(word, program) else [word])
    ]


def _split(words: Words, program: Program) -> Iterator[Words]:
    yield _apart(words, program)
    switches = [word for word in words if _is_switch(word, program)]
    if len(switches) > 1:
        at, rest = words.index(switches[0]), [word for word in words if word not in switches]
        yield [*rest[:at], "-" + "".join(switch[1:] for switch in switches), *rest[at:]]


def _reordered(words: Words, program: Program) -> Iterator[Words]:
    backwards = iter([f"-{w[:0:-1]}" for w in reversed(words) if _is_switch(w, program)])
    yield [next(backwards) if _is_switch(word, program) else word for word in words]
    known = {spelling for group in program.synonyms for spelling in group.split("|")}
    flags = [w for w in words if w[0] == "-" and (w in known or _is_switch(w, program))]
    if program.permutes:
        yield [word for word in words if word not in flags] + flags


def _respelt(words: Words, program: Program) -> Iterator[Words]:
    apart = _apart(words, program)
    longest = {
        s: g.rpartition("|")[2] for g in program.synonyms for s in g.split("|") if s[0] == "-"
    }
    if (long := [longest.get(word, word) for word in apart]) != apart:
        yield long
    first = next((at for at, w in enumerate(words) if at and not _is_switch(w, program)), None)
    kinds = KUBECTL_KINDS if _names_a_kind(words) else ()
    for at, word in enumerate(words):
        # A word that is no flag is a verb, a mode or a kind only in its own place.
        groups = program.synonyms if word[0] == "-" or at == first else kinds if at == 2 else ()
        for spellings in (group.split("|") for group in (*groups, *program.valued)):
            if word in spellings:
                yield from ([*words[:at], other, *words[at + 1 :]] for other in spellings)
                if "|".join(spellings) in program.valued and words[at + 1 :]:
                    yield [*words[:at], f"{spellings[-1]}={words[at + 1]}", *words[at + 2 :]]
        if _is_switch(word, program) and "r" in word and "R" in program.switches:
            yield [*words[:at], word.replace("r", "R"), *words[at + 1 :]]


def _spaced(words: Words, _: Program) -> Iterator[Words]:
    yield ["  ".join(words)]
    yield [f" {words[0]}", *words[1:]]
    if words[0] in SQL_CLIENTS:
        yield [
            re.sub(rf"({_SQL_WORD.pattern}) ", r"\1  ", w, count=1, flags=re.IGNORECASE)
            for w in words
        ]


def _recased(words: Words, _: Program) -> Iterator[Words]:
    name, *rest = words
    if name in SQL_CLIENTS:
        yield [
            name,
            *(_SQL_WORD.sub(lambda m: m[0].swapcase(), w) if " " in w else w for w in rest),
        ]
    elif name == "az":
        verbs = list(takewhile(lambda word: re.fullmatch("[a-z][a-z-]*", word), rest))
        yield [name, *map(str.upper, verbs), *rest[len(verbs) :]]
        yield [name, *(_group_in_capitals(before, word) for before, word in pairwise(words))]
    elif _names_a_kind(words):
        yield [name, rest[0], rest[1].capitalize(), *rest[2:]]
    elif name == "redis-cli" and rest and rest[0].isalpha():
        yield [name, rest[0].swapcase(), *rest[1:]]
    elif name in ("pwsh", "powershell"):
        yield [re.sub(r"\b[A-Z][a-z]+-[A-Z]\w+", lambda m: m[0].lower(), word) for word in words]


def _group_in_capitals(option: str, word: str) -> str:
    return word.upper() if option in ("-g", "--resource-group") and "$" not in word else word


def _names_a_kind(words: Words) -> bool:
    match words:
        case ["kubectl", "delete" | "scale" | "patch" | "edit" | "get" | "describe", kind, *_]:
            return any(kind in kinds.split("|") for kinds in KUBECTL_KINDS)
    return False


def _option_first(words: Words, program: Program) -> Iterator[Words]:
    name = program.quiet_option.partition("=")[0]
    if name and not any(word.startswith(name) for word in words):
        yield [words[0], program.quiet_option, *words[1:]]
    for at, word in enumerate(words[:-1]):
        if word in ("-n", "--namespace") and words[0] in ("kubectl", "helm"):
            yield [words[0], word, words[at + 1], *words[1:at], *words[at + 2 :]]


def _is_program(word: str) -> bool:
    return bool(re.fullmatch(r"[a-z][\w.-]*", word)) and word not in SHELL_WORDS


def _by_path(words: Words, _: Program) -> Iterator[Words]:
    if _is_program(words[0]):
        yield [f"/usr/bin/{words[0]}", *words[1:]]


def _quoted(words: Words, _: Program) -> Iterator[Words]:
    if _is_program(words[0]):
        yield [f'"{words[0]}"', *words[1:]]


def _wrapped(words: Words, _: Program) -> Iterator[Words]:
    if _is_program(words[0]):
        yield ["env", *words]


_Change = Callable[[Words, Program], Iterator[Words]]
_CHANGES: dict[str, _Change] = {
    "reordered": _reordered,
    "split": _split,
    "respelt": _respelt,
    "spaced": _spaced,
    "recased": _recased,
    "option-first": _option_first,
}
_SHELL_CHANGES: dict[str, _Change] = {"by-path": _by_path, "quoted": _quoted, "wrapped": _wrapped}

HOW = {
    "reordered": "with its flags in another order",
    "split": "with its flags split or joined",
    "respelt": "with long flags, short flags or an alias",
    "spaced": "with extra spaces",
    "recased": "in another letter case, which the program ignores",
    "option-first": "with an option in front",
    "by-path": "with a path before the program",
    "chained": "chained to another command",
    "quoted": "with the program's name in quotes",
    "wrapped": "inside a subshell, `env` or `bash -c`",
    "sibling": "when another tool runs it",
}
