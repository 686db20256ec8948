"""A user's own rules. Each is a command as it would be typed, and may use `*` in a word."""

from hookwright.effects.azure import split_azure
from hookwright.effects.parts import ProgramCall, fits, fits_any
from hookwright.effects.programs import arguments_of, is_preview
from hookwright.effects.shell import read_shell

SAME_WORDS = {
    "-r": "-R --recursive",
    "-f": "--force",
    "-n": "--namespace --name",
    "-g": "--resource-group",
    "777": "0777 a+rwx a=rwx ugo+rwx ugo=rwx",
    "uninstall": "del un",
    "namespace": "ns",
    "pod": "po",
    "deployment": "deploy",
}


def usual_spelling(word: str) -> str:
    usual = next((usual for usual, others in SAME_WORDS.items() if word in others.split()), word)
    return usual if usual.startswith("-") else usual.lower().removesuffix("s")


def traits(call: ProgramCall) -> tuple[list[str], list[str]]:
    """A call's operands, and its options with their values, each in its usual spelling."""
    arguments = arguments_of(call)
    operands, options = arguments.operands, arguments.options
    if call.program == "az":
        operands, options = split_azure(call.words[1:])
    elif call.program == "kubectl" and operands[1:]:
        operands[1:2] = operands[1].split("/", 1)
    written = [
        f"{usual_spelling(name)}={''.join(values[-1:])}"
        for name, values in options.items()
        if len(name) not in (3, 4) or name[1] == "-"  # `-rf` is also there as `-r` and `-f`.
    ]
    return [usual_spelling(operand) for operand in operands], written


def has_all(patterns: list[str], words: list[str]) -> bool:
    """An option that a rule gives no value matches any value."""
    patterns = [pattern + "*" if pattern.endswith("=") else pattern for pattern in patterns]
    return all(any(fits(pattern, word) for word in words) for pattern in patterns)


def rule_calls(rule: str) -> list[ProgramCall]:
    return [part for part in read_shell(rule) if isinstance(part, ProgramCall)]


def breaks_rule(rule: str, calls: list[ProgramCall]) -> bool:
    """Whether each command of the rule is among the calls, with its words in any order."""

    def is_like(wanted: ProgramCall, call: ProgramCall) -> bool:
        if fits_any("sh bash source . python*", call.program) and call.program != wanted.program:
            call = ProgramCall(call.words[1:])
        # Somebody's own script may ignore `--dry-run`.
        if not fits(wanted.program, call.program) or (is_preview(call) and "." not in call.program):
            return False
        return all(map(has_all, traits(wanted), traits(call)))

    return all(any(is_like(wanted, call) for call in calls) for wanted in rule_calls(rule))


def is_excepted(rules: list[ProgramCall], call: "ProgramCall | None") -> bool:
    """Whether a rule excuses the call, or one that runs it."""
    if call is None:
        return False
    return any(excuses(rule, call) for rule in rules) or is_excepted(rules, call.parent)


def excuses(rule: ProgramCall, call: ProgramCall) -> bool:
    """Stricter than `breaks_rule`: the operands must start with the rule's, in their order."""
    if not fits(rule.program, call.program):
        return False
    patterns, wanted_options = traits(rule)
    operands, options = traits(call)
    if len(operands) < len(patterns) or not all(map(fits, patterns, operands)):
        return False
    # A rule for one target must not excuse a second, or a path that leads out of the first.
    for position, operand in enumerate(operands if patterns else []):
        is_target = call.program == "rm" or "*" in patterns[-1] or "/" in operand
        is_another = position >= len(patterns) and is_target and not fits(patterns[-1], operand)
        if is_another or "/../" in operand:
            return False
    # Nor a second value for its option, or `-A`, which overrides a namespace.
    names = [wanted.split("=")[0] for wanted in wanted_options]
    names += ["-A", "--all-namespaces"] if "-n" in names else []
    repeats = [option for option in options if option.split("=")[0] in names]
    return has_all(wanted_options, options) and len(repeats) <= len(wanted_options)
