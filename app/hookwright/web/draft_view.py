"""What the workbench shows of a draft: previews, findings and the form."""

import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass

from fastapi import Request, Response

from hookwright.builder import fields, hooks
from hookwright.builder.actions import fix_key
from hookwright.builder.draft import Draft
from hookwright.lint import RULES, Finding, lint, near_misses
from hookwright.lint.near_misses import hits
from hookwright.simulation.lineup import MAIN_AGENT
from hookwright.spec.curl import to_curl
from hookwright.spec.fields import HOOK_FIELDS, Field
from hookwright.spec.hook_set import is_suite
from hookwright.spec.matcher import anchored
from hookwright.spec.render import to_json
from hookwright.spec.tools import KNOWN_TOOLS, UNCONFIRMED_SHELL_TOOLS
from hookwright.spec.tree import KeyPath, ReadError
from hookwright.suites.plans import plan_from_files
from hookwright.web.rendering import fragment
from hookwright.workspace import targets

_MOST_FINDINGS = 50
_SEVERITIES = ("error", "warning", "note")
_LANGUAGES = {"json": "json", "py": "python", "sh": "bash", "yaml": "yaml", "yml": "yaml"}
_NAME = Field(str, "Name", "Its name in the API. A push to an existing name updates that one.")


@dataclass(frozen=True)
class Row:
    label: str
    kind: str
    file: str
    document: int
    is_open: bool
    worst: str | None


def edit_response(request: Request, sent: Draft, edited: Draft, *, notice: str = "") -> Response:
    """The answer to a request that edits the draft."""
    return view(request, edited, notice=notice)


def view(request: Request, draft: Draft, *, thorough: bool = False, notice: str = "") -> Response:
    catalogue = _catalogue(request, afresh=thorough)
    document, hook = draft.open_document, draft.open_hook
    findings = lint(draft.hook_set, catalogue=catalogue, thorough=thorough)
    findings += _suite_findings(draft) if thorough and draft.file in draft.hook_set.suites else []
    findings.sort(key=lambda each: (each.path != draft.file, _SEVERITIES.index(each.severity)))
    tools = tuple(dict.fromkeys((*KNOWN_TOOLS, *(catalogue or ()))))
    marks, worst = _marks(draft, findings)
    shared = {"draft": draft, "document": document, "agents": draft.agents}
    choices = draft.agents or ([""] if draft.agent is None else [])
    answer = {
        "draft": asdict(draft),
        "language": _LANGUAGES.get(draft.file.lower().rpartition(".")[2], ""),
        "line": document and document.source.locate(hook.path if hook else ()).line,
        "json": to_json([document]) if document else "",
        "curl": to_curl(document) if document else "",
        "findings": [
            {"line": f.line, "column": f.column, "severity": f.severity, "message": f.message}
            for f in findings
            if f.path == draft.file
        ],
        # While its YAML is half typed, a document's last good form stays in view.
        "keep_form": bool(draft.open_file and not document),
        "notice": notice,
        "html": fragment(
            request,
            "workbench/view.html",
            rows=_rows(draft, findings),
            findings=findings[:_MOST_FINDINGS],
            counts=Counter(finding.severity for finding in findings),
            fix_key=fix_key,
            rules=RULES,
            global_hooks={h.id: h for h in draft.hook_set.hooks if h.is_agent_level}.values(),
            choices=choices,
            choices_checksum=zlib.crc32(json.dumps(choices).encode()),
            main_agent=MAIN_AGENT,
            **shared,
        ),
        "form": fragment(
            request,
            "workbench/form.html",
            marks=marks,
            worst=worst,
            name_field=_NAME,
            document_fields=fields.document_fields,
            title=hooks.title,
            hook_fields=fields.hook_fields,
            HOOK_FIELDS=HOOK_FIELDS,
            anchored=anchored,
            matcher_hits=lambda matcher: (hits(matcher, tools), near_misses(matcher, tools)),
            unconfirmed=set(UNCONFIRMED_SHELL_TOOLS) - set(catalogue or ()),
            **shared,
        ),
    }
    return Response(json.dumps(answer), media_type="application/json")


def _suite_findings(draft: Draft) -> list[Finding]:
    try:
        plan_from_files(draft.files)
    except ReadError as error:
        if is_suite(error.path):
            return [Finding("suite", "error", error.path, *error.position, error.reason, "certain")]
    return []


def _catalogue(request: Request, *, afresh: bool) -> tuple[str, ...] | None:
    """The targets' tool names, read again in each pause so that a keystroke costs no query."""
    state = request.app.state
    if afresh or not hasattr(state, "catalogue"):
        with state.database.session() as db:
            state.catalogue = targets.known_tools(db)
    catalogue: tuple[str, ...] | None = state.catalogue
    return catalogue


def _marks(
    draft: Draft, findings: list[Finding]
) -> tuple[dict[KeyPath, list[Finding]], dict[KeyPath, str]]:
    """The open document's errors and warnings by field, and the worst under each path."""
    marks: dict[KeyPath, list[Finding]] = defaultdict(list)
    worst: dict[KeyPath, str] = {}
    document = draft.open_document
    for finding in findings:
        if finding.document is document and finding.severity != "note":
            marks[finding.field].append(finding)
            worst.setdefault(finding.field[:4], finding.severity)
    return marks, worst


def _rows(draft: Draft, findings: list[Finding]) -> Iterator[Row]:
    worst: dict[object, str] = {}
    for finding in findings:
        if finding.severity != "note":
            worst.setdefault(finding.document or finding.path, finding.severity)
    hook_files = {file.path: file for file in draft.hook_set.hook_files}
    opened, suites = draft.open_document, draft.hook_set.suites
    for path in sorted(draft.files, key=lambda path: path not in hook_files):
        documents = hook_files[path].documents if path in hook_files else []
        for index, document in enumerate(documents):
            kind = "agent-level hook" if document.kind == "GlobalHook" else "custom agent"
            kind = "fragment" if document.is_fragment else kind
            yield Row(document.name, kind, path, index, document is opened, worst.get(document))
        if not documents:
            kind = (
                "unreadable" if path in hook_files else "tests" if path in suites else "side file"
            )
            yield Row(path, kind, path, 0, path == draft.file, worst.get(path))
