"""Reads a hook's reply as the service does.

Source: https://learn.microsoft.com/azure/sre-agent/agent-hooks#hook-response-format, and
Microsoft's recipes for PreToolUse.
"""

import json
import re
from dataclasses import replace
from itertools import islice
from typing import Any

from hookwright.simulation.assumptions import Assumption
from hookwright.simulation.steps import Ruling
from hookwright.spec.document import Hook

_KNOWN_KEYS = {"ok", "decision", "reason", "hookSpecificOutput"}
_OPENING = re.compile(r'\{\s*"')


def from_exit(hook: Hook, exit_code: int | None, stdout: str, stderr: str) -> Ruling:
    if exit_code == 2:
        return _rejection(hook, stderr.strip(), stated=True)
    if exit_code != 0:
        last_line = stderr.strip().rpartition("\n")[2][:300]
        return failure(hook, f"The script exited with {exit_code}; only 2 blocks. {last_line}")
    if not stdout.strip():
        return Ruling("pass")
    if (reply := _object(stdout)) is not None:
        return _from_object(hook, reply)
    stray = stdout.strip().partition("{")[0].strip()[:80]
    cause = f"Stray text on stdout: {stray!r}." if stray else "Stdout is not one JSON object."
    return failure(hook, cause, Assumption.BAD_OUTPUT)


def from_judge(hook: Hook, text: str) -> Ruling:
    if (reply := _object(text)) is not None and reply.keys() & _KNOWN_KEYS:
        return _from_object(hook, reply)
    for opening in islice(_OPENING.finditer(text), 50):
        reply = _object(text[opening.start() :], leading=True)
        if reply and reply.keys() & {"ok", "decision"}:
            ruling = _from_object(hook, reply)
            return replace(ruling, assumptions=(*ruling.assumptions, Assumption.WRAPPED_JSON))
    return failure(hook, "The judge's reply holds no JSON verdict.", Assumption.BAD_OUTPUT)


def failure(hook: Hook, cause: str, assumption: Assumption = Assumption.CRASH) -> Ruling:
    blocks = hook.get("failMode") == "block"
    return Ruling(
        "error_blocked" if blocks else "error_allowed", cause.strip(), assumptions=(assumption,)
    )


def _object(text: str, leading: bool = False) -> dict[str, Any] | None:
    try:
        value = json.JSONDecoder().raw_decode(text)[0] if leading else json.loads(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _from_object(hook: Hook, reply: dict[str, Any]) -> Ruling:
    specific = reply.get("hookSpecificOutput") or {}
    if fault := _fault(hook, reply, specific):
        return failure(hook, fault, Assumption.BAD_OUTPUT)
    notes = [f"The service does not read `{key}`." for key in reply if key not in _KNOWN_KEYS]
    permission = specific.get("permissionDecision")
    if permission and hook.event != "PreToolUse":
        permission = None
        notes.append("`permissionDecision` counts only on PreToolUse.")
    ruling = _decision(hook, reply, permission, specific.get("permissionDecisionReason"))
    return replace(
        ruling,
        additional_context=_text(specific.get("additionalContext")) or None,
        notes=(*ruling.notes, *notes[:5]),
    )


def _fault(hook: Hook, reply: dict[str, Any], specific: Any) -> str | None:
    asks = ("ask",) if hook.event == "PreToolUse" else ()
    if not isinstance(specific, dict):
        return "`hookSpecificOutput` must be an object."
    if not isinstance(reply.get("ok"), bool | None):
        return f"`ok` must be true or false, not {json.dumps(reply['ok'])}."
    if reply.get("decision") not in (None, "allow", "block", *asks):
        return f"`decision` must be allow or block, not {json.dumps(reply['decision'])}."
    if asks and specific.get("permissionDecision") not in (None, "allow", "deny", "ask"):
        return "`permissionDecision` must be allow, deny or ask."
    texts = (
        reply.get("reason"),
        *map(specific.get, ("additionalContext", "permissionDecisionReason")),
    )
    if not all(isinstance(text, str | None) for text in texts):
        return "A reason and `additionalContext` must be text."
    return None


def _decision(hook: Hook, reply: dict[str, Any], permission: str | None, why: Any) -> Ruling:
    decision, reason = reply.get("decision"), reply.get("reason")
    if reply.get("ok") is False or decision == "block" or permission == "deny":
        given = reason or (why if permission else None)
        return _rejection(hook, _text(given), stated=reason is not None)
    if permission == "ask":
        return Ruling("ask", _text(why or reason))
    if decision == "ask":
        advice = "To ask, set hookSpecificOutput.permissionDecision to ask."
        return Ruling("pass", notes=(advice,), assumptions=(Assumption.DECISION_ASK,))
    if hook.event == "PreToolUse" and "allow" in (decision, permission):
        caution = "An allow before a tool can skip access policies and approvals."
        return Ruling("explicit_allow", _text(reason), notes=(caution,))
    return Ruling("pass", _text(reason))


def _rejection(hook: Hook, reason: str, stated: bool) -> Ruling:
    if reason.strip():
        return Ruling("reject", reason)
    assumed = (Assumption.BLANK_REASON,) if stated or hook.event != "Stop" else ()
    if hook.event != "Stop":
        return Ruling("reject", assumptions=assumed)
    note = "The hook said no without a reason. Azure treats that as yes."
    return Ruling("reject_ignored", notes=(note,), assumptions=assumed)


def _text(value: str | None) -> str:
    # JSON can spell half a surrogate pair, which no page or file can hold.
    return (value or "").encode(errors="replace").decode()
