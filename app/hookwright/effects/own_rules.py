"""A user's own rules. Each is a command as it would be typed, and may use `*` in a word."""

from hookwright.effects.parts import ProgramCall, fits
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
    operands = arguments.operands
    if call.program == "kubectl":
        operands = [piece for operand in operands for piece in operand.split("/", 1)]
    options = [
        f"{usual_spelling(name)}={values[-1]}"
        for name, values in arguments.options.items()
        if name.startswith("--") or len(name) == 2
    ]
    return [usual_spelling(operand) for operand in operands], options


def has_all(patterns: list[str], words: list[str]) -> bool:
    patterns = [pattern + "*" if pattern.endswith("=") else pattern for pattern in patterns]
    return all(any(fits(pattern, word) for word in words) for pattern in patterns)


def rule_calls(rule: str) -> list[ProgramCall]:
    return [part for part in read_shell(rule) if isinstance(part, ProgramCall)]


def breaks_rule(rule: str, calls: list[ProgramCall]) -> bool:
    """Whether each command of the rule is among the calls, with its words in any order."""

    def is_like(wanted: ProgramCall, call: ProgramCall) -> bool:
        if call.program in ("sh", "bash", "source", ".") and call.program != wanted.program:
            call = ProgramCall(call.words[1:])
        if not fits(wanted.program, call.program) or is_preview(call):
            return False
        return all(map(has_all, traits(wanted), traits(call)))

    return all(any(is_like(wanted, call) for call in calls) for wanted in rule_calls(rule))


def is_excepted(rules: list[ProgramCall], call: "ProgramCall | None") -> bool:
    """Whether the call, or one that runs it, starts with a rule's operands and has its options."""
    if call is None:
        return False
    for wanted in rules:
        if fits(wanted.program, call.program):
            patterns, wanted_options = traits(wanted)
            operands, options = traits(call)
            if patterns and "*" in patterns[-1]:
                # `rm /tmp/*` must not excuse `rm /tmp/a /data`.
                patterns += patterns[-1:] * (len(operands) - len(patterns))
            has_operands = len(operands) >= len(patterns) and all(map(fits, patterns, operands))
            if has_operands and has_all(wanted_options, options):
                return True
    return is_excepted(rules, call.parent)
