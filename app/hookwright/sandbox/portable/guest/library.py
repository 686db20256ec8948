"""The standard library, compiled into one file, since the image holds only what it has imported."""

import marshal
import os
import sys
from collections.abc import Iterator
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType

_SOURCES = "/python"  # there only while the image is built
_OF_NO_USE = {
    "__pycache__",
    "_pyrepl",
    "curses",
    "ensurepip",
    "idlelib",
    "pydoc_data",
    "site-packages",
    "tkinter",
    "turtledemo",
    "venv",
}


class PackedLibrary:
    """Finds and loads modules for `import`."""

    def __init__(self, packed_path: str) -> None:
        self._packed_path = packed_path
        self._places: dict[str, tuple[int, int, bool]] = {}
        with open(packed_path, "wb") as packed:
            for name, path in _modules():
                with open(path, "rb") as source:
                    code = marshal.dumps(compile(source.read(), path, "exec", dont_inherit=True))
                is_package = path.endswith("/__init__.py")
                self._places[name] = packed.tell(), len(code), is_package
                packed.write(code)

    def install(self) -> None:
        sys.path.clear()
        sys.path_importer_cache.clear()
        sys.meta_path.insert(-1, self)  # after built-in and frozen modules, before the path

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name not in self._places:
            return None
        _start, _size, is_package = self._places[name]
        return ModuleSpec(name, self, is_package=is_package)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        code = self.get_code(module.__name__)
        module.__file__ = code.co_filename
        exec(code, vars(module))

    def get_code(self, name: str) -> CodeType:
        start, size, _ = self._places[name]
        with open(self._packed_path, "rb") as packed:
            packed.seek(start)
            code: CodeType = marshal.loads(packed.read(size))
        return code


def _modules() -> Iterator[tuple[str, str]]:
    for folder, folders, files in os.walk(_SOURCES):
        folders[:] = [name for name in folders if name not in _OF_NO_USE]
        for file in files:
            if file.endswith(".py"):
                path = f"{folder}/{file}"
                name = path.removeprefix(f"{_SOURCES}/").removesuffix(".py")
                yield name.removesuffix("/__init__").replace("/", "."), path
