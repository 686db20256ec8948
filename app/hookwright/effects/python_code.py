"""Python. Work on plain data is a read, and a call on anything else goes by its name."""

from hookwright.effects.files import writing_effect
from hookwright.effects.parts import (
    CHANGE,
    DESTROY,
    READ,
    UNKNOWN,
    UNRESOLVED,
    Impact,
    Parts,
    ProgramCall,
    SourceCode,
    UnreadableError,
    fits_any,
    word_set,
)
from hookwright.effects.rest import request_impact
from hookwright.effects.verbs import verb_effect

TYPE_CHECKING = False  # Importing `typing` or `ast` would slow every call.
if TYPE_CHECKING:
    import ast

DATA_MODULES = word_set("""
    json re math statistics datetime time calendar zoneinfo dateutil collections itertools functools
    operator string textwrap csv io sys base64 hashlib uuid random decimal ipaddress pprint typing
    dataclasses enum copy glob gzip logging warnings traceback platform yaml xml html tabulate
    pandas numpy scipy sklearn statsmodels matplotlib seaborn plotly reportlab openpyxl builtins
""")
HARMLESS_CALLS = """
    os.path.* os.get* os.listdir os.walk os.scandir os.stat* os.environ.* urllib.parse.* shlex.*
    shutil.disk_usage shutil.which psutil.*_* socket.get* ssl.* *.create_connection *.create_engine
    *.load_*config *.from_* *.as_* *.to_* *.is* *.iter* *.fetch* *.json *.raise_for_status *.cursor
    *.connect *.close *.commit *.*glob *.stat *.communicate *.text *.next *.total_seconds *.*time
    *.client *.getcode *.readlines *.readall
"""
PROCESS_CALLS = "subprocess.* os.system os.popen asyncio.create_subprocess_shell *.exec_command"
WEB_CALLS = "requests.* httpx.* aiohttp.* urllib.request.*"
HIDDEN_CODE = "builtins.eval builtins.exec builtins.__import__ builtins.getattr.* sys.modules.*"
# Methods of text, lists and dictionaries, which a client also returns.
DATA_METHODS = {*dir(str), *dir(list), *dir(dict), "decode"} - {"clear", "remove", "update"}


class PythonReader:
    def __init__(self) -> None:
        self.origins: dict[str, str] = {}  # the dotted name that each variable's value came from
        self.values: dict[str, ast.AST] = {}
        self.has_clients = False

    def origin(self, node: "ast.AST | None") -> str:
        """Such as "requests.Session.get" for `session.get`, or "builtins" for plain data."""
        import ast
        import builtins

        if isinstance(node, ast.Attribute):
            return f"{self.origin(node.value)[:200]}.{node.attr}"
        if isinstance(node, ast.Name):
            is_builtin = hasattr(builtins, node.id)
            return self.origins.get(node.id, f"builtins.{node.id}" if is_builtin else node.id)
        if isinstance(node, ast.Call):
            origin = self.origin(node.func)
            passes_on = origin in ("builtins.list", "builtins.sorted", "builtins.enumerate")
            return self.origin(node.args[0]) if passes_on and node.args else origin
        if isinstance(node, (ast.Subscript, ast.Await)):
            return self.origin(node.value)
        inner = [self.origin(child) for child in ast.iter_child_nodes(node)] if node else []
        return next((each for each in inner if not is_data(each)), "builtins")

    def text(self, node: "ast.AST | None", *, follows_names: bool = True) -> str:
        import ast

        if isinstance(node, ast.Name) and follows_names:
            return self.text(self.values.get(node.id), follows_names=False)
        if isinstance(node, ast.Constant):
            return str(node.value)
        if isinstance(node, ast.JoinedStr):
            return "".join(self.text(part, follows_names=follows_names) for part in node.values)
        if isinstance(node, ast.FormattedValue):
            return self.text(node.value, follows_names=follows_names)
        if isinstance(node, ast.BinOp):
            sides = (node.left, node.right)
            return "".join(self.text(side, follows_names=follows_names) for side in sides)
        if isinstance(node, ast.Call):
            if node.args and fits_any("shlex.split sqlalchemy*.text", self.origin(node.func)):
                return self.text(node.args[0], follows_names=follows_names)
            if isinstance(node.func, ast.Attribute) and node.func.attr in ("split", "strip"):
                return self.text(node.func.value, follows_names=follows_names)
        return UNRESOLVED

    def bind(self, node: "ast.AST") -> None:
        import ast

        if isinstance(node, (ast.Import, ast.ImportFrom)):
            module = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                name = alias.name if alias.asname else alias.name.partition(".")[0]
                self.origins[alias.asname or name] = module + name
                self.has_clients |= not is_data(module + name)
        elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            self.origins[node.name] = "builtins"
        elif isinstance(node, ast.arg):
            self.origins[node.arg] = "argument" if self.has_clients else "builtins"
        elif isinstance(node, ast.Assign):
            self.assign(node.targets[0], node.value)
        elif isinstance(node, (ast.For, ast.AsyncFor, ast.comprehension)):
            self.assign(node.target, ast.Subscript(node.iter, node.iter, ast.Load()))
        elif isinstance(node, ast.withitem) and node.optional_vars:
            self.assign(node.optional_vars, node.context_expr)

    def assign(self, target: "ast.AST", value: "ast.AST") -> None:
        import ast

        origin = self.origin(value)
        for name in target.elts if isinstance(target, ast.Tuple) else [target]:
            if isinstance(name, ast.Name):
                # A name that is set twice has no one text, and stays a client if it ever was.
                self.values[name.id] = ast.Pass() if name.id in self.values else value
                if is_data(self.origins.get(name.id, "builtins")):
                    self.origins[name.id] = origin

    def read_call(self, call: "ast.Call") -> Parts:
        import ast

        name = self.origin(call.func)
        method = name.rpartition(".")[2]
        given: dict[object, ast.AST] = {each.arg: each.value for each in call.keywords}
        given.update(enumerate(call.args))
        first = given.get(0) or given.get("args") or given.get("url")
        if method in ("map", "submit", "partial") and call.args:
            yield from self.read_call(ast.Call(call.args[0], [], []))
        elif (fits_any(PROCESS_CALLS, name) and name.count(".") == 1) or method == "exec_command":
            listed = self.values.get(first.id) if isinstance(first, ast.Name) else first
            if isinstance(listed, (ast.List, ast.Tuple)):
                yield ProgramCall([self.text(word) for word in listed.elts])
            else:
                yield SourceCode("shell", self.text(first))
        elif method in ("execute", "executemany", "executescript", "read_sql", "read_sql_query"):
            yield SourceCode("sql", self.text(first))
        elif name == "builtins.open":
            if set(self.text(given.get(1) or given.get("mode") or ast.Constant("r"))) & set("wa+"):
                yield Impact(writing_effect(self.text(first), is_report=True), "writing a file")
        elif fits_any(WEB_CALLS, name) and method in ("request", "Request", "urlopen"):
            verb = given.get("method") or (first if method == "request" else None)
            implied = "POST" if 1 in given or "data" in given else "GET"
            yield request_impact(self.text(verb) if verb else implied, "")
        elif fits_any(WEB_CALLS, name) and method in ("post", "put", "patch", "delete"):
            yield request_impact(method, self.text(first))
        else:
            is_hidden = isinstance(call.func, ast.Call) or fits_any(HIDDEN_CODE, name)
            yield Impact(UNKNOWN if is_hidden else method_effect(name), f"{method[:60]}()")


def is_data(origin: str) -> bool:
    return origin.partition(".")[0] in DATA_MODULES


def method_effect(name: str) -> str:
    method = name.rpartition(".")[2]
    if method in ("unlink", "rmtree") or name == "os.remove":
        return DESTROY
    if method == "to_sql" or name in ("os.replace", "shutil.copy"):
        return CHANGE
    if is_data(name) or method[:1].isupper() or method in DATA_METHODS:
        return READ
    effect = verb_effect(method)
    return READ if effect != DESTROY and fits_any(HARMLESS_CALLS, name) else effect


def read_python(text: str) -> Parts:
    import ast

    if text == UNRESOLVED:
        raise UnreadableError
    try:
        nodes = list(ast.walk(ast.parse(text)))
    except (SyntaxError, ValueError, MemoryError):
        raise UnreadableError from None
    reader = PythonReader()
    # In the order of the text. A `with` item and a comprehension have no line of their own.
    places = {node: getattr(node, "context_expr", getattr(node, "iter", node)) for node in nodes}
    nodes.sort(key=lambda node: getattr(places[node], "lineno", 0))
    for node in nodes:
        reader.bind(node)
    for node in nodes:
        if isinstance(node, ast.Call):
            yield from reader.read_call(node)
