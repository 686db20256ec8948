"""Prints the Azure CLI's command table as JSON. Run it with the Python that has `azure-cli`.

It loads commands and their help, and runs none. The output holds Microsoft's help texts and
examples, so keep it outside the project.
"""

import inspect
import json
import os
import re
import sys
import tempfile


def http_methods(command):
    """Only commands generated from the REST specification state their method."""
    if not hasattr(command, "AZ_NAME"):
        return []
    methods = []
    for ancestor in type(command).__mro__:
        for member in vars(ancestor).values():
            method = inspect.isclass(member) and vars(member).get("method")
            if isinstance(method, property):
                methods.append(method.fget(None))
    return sorted(set(methods))


def sdk_operation(command):
    """The function behind a command that is written by hand, such as `begin_delete`."""
    operation = command.command_kwargs.get("command_operation")
    return re.split(r"[#.]", getattr(operation, "op_path", ""))[-1]


def options(command):
    found = []
    for argument in command.arguments.values():
        settings = argument.type.settings
        names = [name for name in settings.get("options_list") or () if isinstance(name, str)]
        if names and not names[0].startswith("--__") and names[0] != "--cmd":
            is_required = bool(settings.get("required") or settings.get("id_part"))
            is_switch = settings.get("action") in ("store_true", "store_false")
            found.append(
                {
                    "names": names,
                    "required": is_required,
                    "switch": is_switch,
                    "choices": [str(choice) for choice in settings.get("choices") or ()],
                }
            )
    return found


def main():
    os.environ["AZURE_CORE_COLLECT_TELEMETRY"] = "false"
    with tempfile.TemporaryDirectory() as empty_profile:
        os.environ["AZURE_CONFIG_DIR"] = empty_profile
        from azure.cli.core import __version__, get_default_cli
        from azure.cli.core.file_util import create_invoker_and_load_cmds_and_args, get_all_help

        cli = get_default_cli()
        create_invoker_and_load_cmds_and_args(cli)
        helps = {page.command: page for page in get_all_help(cli)}
        commands = {}
        for name, command in cli.invocation.commands_loader.command_table.items():
            page = helps.get(name)
            commands[name] = {
                "methods": http_methods(command),
                "operation": sdk_operation(command),
                "options": options(command),
                "summary": getattr(page, "short_summary", "") or "",
                "examples": [example.command for example in getattr(page, "examples", ())],
            }
    json.dump({"version": __version__, "commands": commands}, sys.stdout)


if __name__ == "__main__":
    main()
