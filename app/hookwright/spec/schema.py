"""A JSON Schema for editors, made from the field table. It describes the wire spelling."""

from collections.abc import Mapping
from typing import Any

from hookwright.spec import fields

Schema = dict[str, Any]

_TYPES = {str: "string", int: "integer", bool: "boolean", list: "array", dict: "object"}


def json_schema() -> Schema:
    agent, global_hook = _ref("customAgent"), _ref("agentLevelHook")
    labels = {"kind": ["ExtendedAgent", "HookV2"], "type": ["ExtendedAgent", "GlobalHook"]}
    # Recipes have no kind, so a payload is told by its own keys.
    is_global_hook = {"anyOf": [{"required": ["eventType"]}, {"required": ["hook"]}]}
    payload = {"if": is_global_hook, "then": global_hook, "else": agent}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Azure SRE Agent hooks",
        "type": "object",
        "properties": {
            "api_version": {"const": "azuresre.ai/v2"},
            **{key: {"enum": values} for key, values in labels.items()},
            "metadata": _object(fields.ENVELOPE_FIELDS),
            **_object(fields.ENVELOPE_FIELDS)["properties"],
            "spec": payload,
            "properties": payload,
            "hooks": _ref("events"),
        },
        "definitions": {
            "hook": _hook(),
            "events": _events(),
            "customAgent": _object(fields.AGENT_FIELDS, hooks=_ref("events")),
            "agentLevelHook": _global_hook(),
        },
    }


def _ref(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}


def _field(field: fields.Field) -> Schema:
    minimum, maximum = field.bounds or (None, None)
    schema = {
        "type": _TYPES[field.type],
        "description": field.help or None,
        "default": field.default,
        "enum": list(field.choices) or None,
        "minimum": minimum,
        "maximum": maximum,
    }
    return {key: value for key, value in schema.items() if value is not None}


def _object(table: Mapping[str, fields.Field], **nested: Schema) -> Schema:
    return {"type": "object", "properties": {k: _field(f) for k, f in table.items()} | nested}


def _hook() -> Schema:
    return _object(fields.HOOK_FIELDS) | {
        "additionalProperties": False,
        "if": {"properties": {"type": {"const": "command"}}, "required": ["type"]},
        "then": {"oneOf": [{"required": ["script"]}, {"required": ["command"]}]},
        "else": {"required": ["prompt"]},
    }


def _events() -> Schema:
    tool_hook = {"allOf": [_ref("hook")], "required": ["matcher"]}
    events = {
        event: {
            "type": "array",
            "items": tool_hook if event in fields.TOOL_EVENTS else _ref("hook"),
        }
        for event in fields.EVENTS
    }
    return {"type": "object", "properties": events, "additionalProperties": False}


def _global_hook() -> Schema:
    schema = _object(fields.GLOBAL_HOOK_FIELDS, hook=_ref("hook"))
    schema["properties"]["enabled"]["const"] = True
    return schema | {
        "required": ["eventType", "hook"],
        "if": {"properties": {"eventType": {"enum": list(fields.TOOL_EVENTS)}}},
        "then": {"properties": {"hook": {"required": ["matcher"]}}},
    }
