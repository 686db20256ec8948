"""`python3` as a bash script calls it: with code after `-c`, on its input, or in a file."""

import getopt
import posixpath
from collections.abc import Iterator

from bashkit import BuiltinContext, BuiltinResult, FileSystem

from hookwright.sandbox import obstacles
from hookwright.sandbox.portable.python import SCRATCH, GuestCall, PythonRunner
from hookwright.sandbox.portable.reporting import RunReport
from hookwright.sandbox.records import encode

_HARMLESS_OPTIONS = "BEIPSsu"
_RUN_MODULE = "import runpy; runpy.run_module({!r}, run_name='__main__', alter_sys=True)"


class NestedPython:
    def __init__(self, python: PythonRunner, report: RunReport, shift: float | None) -> None:
        self._python, self._report, self._shift = python, report, shift
        self._has_read_input = False

    def run(self, call: BuiltinContext) -> BuiltinResult:
        self._has_read_input = False
        try:
            source, name, argv = _program(call)
        except getopt.GetoptError as error:
            self._report.meet(obstacles.NOT_PORTABLE.format(f"`python3 {error.opt[:50]}`"))
            return BuiltinResult(exit_code=2)
        except FileNotFoundError as error:
            message = f"python3: can't open file: [Errno 2] No such file or directory: '{error}'\n"
            return BuiltinResult(stderr=message, exit_code=2)
        given = call.stdin or ""
        stdin = "" if name == "<stdin>" else given  # the code has used it up
        files = dict(_scratch_files(call.fs, SCRATCH))
        stdout, stderr = bytearray(), bytearray()
        answer = self._python.run(
            GuestCall(stdin, call.env, stdout.extend, stderr.extend, self._report),
            {
                "shift": self._shift,
                "from_bash": {
                    "source": source,
                    "name": name,
                    "argv": argv,
                    "folder": call.cwd,
                    "files": files,
                },
            },
        )
        if not self._python.empty_scratch(self._report):
            self._report.meet(obstacles.SCRATCH)
        _update_files(call.fs, files, answer.get("files", files))
        self._has_read_input = answer.get("unread", 0) < len(encode(given))
        status = 1 if answer["status"] is None else answer["status"] & 0xFF
        return BuiltinResult(
            stdout.decode(errors="replace"), stderr.decode(errors="replace"), status
        )

    def input_was_read(self, _call: BuiltinContext) -> BuiltinResult:
        return BuiltinResult(exit_code=0 if self._has_read_input else 1)


def _program(call: BuiltinContext) -> tuple[str, str, list[str]]:
    """The source, the name that tracebacks give it, and `sys.argv`."""
    arguments = list(call.argv)
    while arguments and arguments[0].startswith("-") and arguments[0] != "-":
        option = arguments.pop(0)
        match option[1:].lstrip(_HARMLESS_OPTIONS):
            case "":
                continue
            case "c" if arguments:
                return arguments[0], "<string>", ["-c", *arguments[1:]]
            case "m" if arguments:
                return _RUN_MODULE.format(arguments[0]), "<string>", ["-m", *arguments[1:]]
            case _:
                raise getopt.GetoptError("not an option here", option)
    if not arguments or arguments[0] in ("-", "/dev/stdin"):
        return call.stdin or "", "<stdin>", arguments or [""]
    path = posixpath.normpath(posixpath.join(call.cwd, arguments[0]))
    if not call.fs.exists(path):
        raise FileNotFoundError(path)
    return call.fs.read_file(path).decode(errors="replace"), path, arguments


def _scratch_files(files: FileSystem, folder: str) -> Iterator[tuple[str, str | None]]:
    """Each path with its content in hex, or with None for a folder."""
    for entry in files.read_dir(folder):
        path = f"{folder}/{entry['name']}"
        if entry["metadata"]["file_type"] == "directory":
            yield path, None
            yield from _scratch_files(files, path)
        else:
            yield path, files.read_file(path).hex()


def _update_files(
    files: FileSystem, before: dict[str, str | None], after: dict[str, str | None]
) -> None:
    for path in sorted(before.keys() - after.keys(), reverse=True):
        files.remove(path)
    for path, content in sorted(after.items() - before.items()):
        if content is None:
            files.mkdir(path)
        else:
            files.write_file(path, bytes.fromhex(content))
