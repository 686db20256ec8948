"""Finding hook sets."""

from datetime import datetime

from sqlalchemy import literal, select, tuple_
from sqlalchemy.orm import Session

from hookwright.errors import HookwrightError
from hookwright.workspace.hook_sets import SavedHookSet
from hookwright.workspace.tables import PAGE_SIZE, Page, UtcTime, mentions, page_of

MAX_QUERY = 200
_CURSOR_TIME = "%Y%m%dT%H%M%S.%f%z"


def search(
    db: Session,
    text: str = "",
    *,
    tag: str = "",
    owner_id: int | None = None,
    deleted: bool = False,
    after: str = "",
    size: int = PAGE_SIZE,
) -> Page[SavedHookSet]:
    """Hook sets with every word in their name, tags or file names, last changed first."""
    if len(text) + len(tag) > MAX_QUERY:
        raise HookwrightError(f"A search has at most {MAX_QUERY} characters. Shorten it.")
    query = select(SavedHookSet).where(SavedHookSet.deleted == deleted)
    for word in [*text.split(), *([f"\t{tag}\t"] if tag else [])]:
        query = query.where(mentions(SavedHookSet.keywords, word))
    if owner_id:
        query = query.filter_by(owner_id=owner_id)
    if after:
        time, set_id = _read_cursor(after)
        last = tuple_(literal(time, UtcTime), literal(set_id, SavedHookSet.id.type))
        query = query.where(tuple_(SavedHookSet.updated_at, SavedHookSet.id) < last)
    return page_of(db, query.order_by(SavedHookSet.updated_at.desc(), SavedHookSet.id.desc()), size)


def next_cursor(page: Page[SavedHookSet]) -> str | None:
    """The `after` of the following page."""
    if not page.more:
        return None
    return f"{page.rows[-1].updated_at:%Y%m%dT%H%M%S.%f}-{page.rows[-1].id}"


def _read_cursor(cursor: str) -> tuple[datetime, str]:
    time, _, set_id = cursor.partition("-")
    try:
        return datetime.strptime(f"{time}Z", _CURSOR_TIME), set_id  # noqa: DTZ007
    except ValueError:
        raise HookwrightError("This is not a page of the library. Start from the first.") from None
