"""What bundling must know of a Python file: its imports, and the names that it defines and uses."""

import ast
import symtable
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import combinations

# A module that looks at these can tell whether it is a file of its own.
_SELF_AWARE_NAMES = frozenset({"__name__", "__file__", "__doc__", "globals", "vars"})


@dataclass(frozen=True)
class Import:
    module: str  # its first part, where it is dotted
    bound: dict[str, str]  # each name that the statement binds, and what to
    first_line: int
    last_line: int
    is_unconditional: bool  # at the top level, so that the script cannot start without it
    is_plain: bool  # `from module import a, b`, at the top level and alone on its lines


@dataclass(eq=False)
class PythonFile:
    text: str
    error: SyntaxError | None = None
    imports: list[Import] = field(default_factory=list)
    header_lines: int = 0  # of the shebang, docstring and `__future__` imports, which come first
    assigned: set[str] = field(default_factory=set)  # global names, other than by import
    rebound: set[str] = field(default_factory=set)  # global names that a function assigns
    used: set[str] = field(default_factory=set)  # global names, built-in ones included
    imported_globals: set[str] = field(default_factory=set)

    @cached_property
    def imported(self) -> dict[str, set[str]]:
        """What each global name is imported as."""
        meanings: dict[str, set[str]] = {}
        for statement in self.imports:
            for name in statement.bound.keys() & self.imported_globals:
                meanings.setdefault(name, set()).add(statement.bound[name])
        return meanings


@lru_cache(maxsize=64)
def read_python(text: str) -> PythonFile:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
            table = symtable.symtable(text, "<script>", "exec")
    except SyntaxError as error:
        return PythonFile(text, error, header_lines=int(text.startswith("#!")))
    except (ValueError, RecursionError, MemoryError):
        return PythonFile(text, SyntaxError("Python cannot read it"))
    file = PythonFile(text, imports=_imports(tree), header_lines=_header_lines(text, tree))
    _note_globals(file, table, is_top=True)
    return file


def can_share_namespace(script: PythonFile, modules: Mapping[str, PythonFile]) -> bool:
    """Whether writing each module in place of its import leaves every name's meaning alone."""
    files = [script, *modules.values()]
    if any(file.error for file in files):
        return False
    if not all(_is_tree_of_plain_imports(file, modules, ()) for file in files):
        return False
    if any(_must_be_its_own_file(module) for module in modules.values()):
        return False
    if any(statement.module == "__future__" for file in files for statement in file.imports):
        return False
    if any("*" in statement.bound for file in files for statement in file.imports):
        return False
    names = {name: _meanings(name, file, modules) for name, file in modules.items()}
    meanings = [_meanings("__main__", script, modules), *names.values()]
    return all(
        one[name] == other[name]
        for one, other in combinations(meanings, 2)
        for name in one.keys() & other.keys()
    )


def _must_be_its_own_file(module: PythonFile) -> bool:
    return not _SELF_AWARE_NAMES.isdisjoint(module.used)


def _is_tree_of_plain_imports(
    file: PythonFile, modules: Mapping[str, PythonFile], importers: tuple[str, ...]
) -> bool:
    for statement in file.imports:
        module = modules.get(statement.module)
        if module is None:
            continue
        offered = (module.assigned | module.imported.keys()) - module.rebound
        if not statement.is_plain or not statement.bound.keys() <= offered:
            return False
        if statement.module in importers:
            return False
        if not _is_tree_of_plain_imports(module, modules, (*importers, statement.module)):
            return False
    return True


def _meanings(
    file_name: str, file: PythonFile, modules: Mapping[str, PythonFile]
) -> dict[str, set[str]]:
    """For each global name, all that it stands for in this file: nothing, for a built-in."""
    return {
        name: _meaning(name, file_name, file, modules)
        for name in file.used | file.assigned | file.imported.keys()
    }


def _meaning(
    name: str, file_name: str, file: PythonFile, modules: Mapping[str, PythonFile]
) -> set[str]:
    meaning = {f"{file_name}.{name}"} if name in file.assigned else set()
    for source in file.imported.get(name, ()):
        module_name = source.partition(".")[0]
        if module_name in modules:
            meaning |= _meaning(name, module_name, modules[module_name], modules)
        else:
            meaning.add(source)
    return meaning


def _imports(tree: ast.Module) -> list[Import]:
    top_level = set(tree.body)
    line_counts: dict[int, int] = {}
    for statement in tree.body:
        for line in {statement.lineno, statement.end_lineno or 0}:
            line_counts[line] = line_counts.get(line, 0) + 1

    def stands_alone(node: ast.stmt) -> bool:
        lines = (node.lineno, node.end_lineno or 0)
        return node in top_level and all(line_counts[line] == 1 for line in lines)

    found = []
    for node in _statements(tree):
        first, last = node.lineno, node.end_lineno or node.lineno
        is_at_top = node in top_level
        if isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                bound = {alias.asname: alias.name} if alias.asname else {top: top}
                found.append(Import(top, bound, first, last, is_at_top, is_plain=False))
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            bound = {each.asname or each.name: f"{node.module}.{each.name}" for each in node.names}
            is_renamed = any(alias.asname for alias in node.names)
            is_plain = stands_alone(node) and not is_renamed and "." not in node.module
            top = node.module.partition(".")[0]
            found.append(Import(top, bound, first, last, is_at_top, is_plain))
    return found


def _statements(node: ast.AST) -> Iterator[ast.stmt]:
    """In the order of the text. Expressions hold no imports, so they are not entered."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt):
            yield child
        if isinstance(child, ast.stmt | ast.ExceptHandler | ast.match_case):
            yield from _statements(child)


def _header_lines(text: str, tree: ast.Module) -> int:
    lines = int(text.startswith("#!"))
    for index, statement in enumerate(tree.body):
        is_docstring = index == 0 and ast.get_docstring(tree) is not None
        is_future = isinstance(statement, ast.ImportFrom) and statement.module == "__future__"
        if not is_docstring and not is_future:
            break
        lines = statement.end_lineno or lines
    return lines


def _note_globals(file: PythonFile, scope: symtable.SymbolTable, *, is_top: bool) -> None:
    for symbol in scope.get_symbols():
        name = symbol.get_name()
        if not is_top and not symbol.is_global():
            continue
        if symbol.is_referenced():
            file.used.add(name)
        if symbol.is_imported():
            file.imported_globals.add(name)
        if symbol.is_assigned():
            file.assigned.add(name)
        if symbol.is_assigned() and not is_top:
            file.rebound.add(name)
    for child in scope.get_children():
        _note_globals(file, child, is_top=False)
