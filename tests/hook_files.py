"""Small hook sets for the tests of suites, probes, models and jobs."""

from textwrap import dedent

from hookwright.simulation.workers import Workers
from hookwright.spec.emit import dump
from hookwright.suites.plans import plan_from_files
from hookwright.suites.results import run_cases


def python(body, **fields):
    head = "#!/usr/bin/env python3\nimport json, re, sys\nc = json.load(sys.stdin)\n"
    head += "def no(reason):\n    print(json.dumps({'ok': False, 'reason': reason})); sys.exit()\n"
    return {"type": "command", "script": head + dedent(body).strip() + "\n"} | fields


def bash(line, **fields):
    return {"type": "command", "command": line} | fields


def hook_set(cases=None, **events):
    """Its hooks are named `h/Stop/1` and so on."""
    suite = {} if cases is None else {"h.test.yaml": dump({"cases": cases})}
    return {"h.yaml": dump({"hooks": events})} | suite


def terminal(command, **more):
    return {"name": "RunInTerminal", "input": {"command": command}} | more


def results(files, sandbox, model=None, **options):
    return list(run_cases(plan_from_files(files), Workers(sandbox, model), **options))


def write(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")


NEEDS_DONE = python("""
    if not c['final_output'].endswith('DONE') and c['stop_rejection_count'] < 2:
        no('Add DONE at the end')
""")
NO_SUDO = python(
    """
    if 'sudo' in c['tool_input'].get('command', ''):
        no('No sudo here')
    print(json.dumps({'hookSpecificOutput': {'additionalContext': 'checked by the guard'}}))
    """,
    matcher="RunInTerminal",
)
VAGUE = {"type": "prompt", "prompt": "Is this answer kind? $ARGUMENTS"}
