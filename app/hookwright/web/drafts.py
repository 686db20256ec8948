"""How a draft arrives from the browser."""

from typing import Annotated

from fastapi import Depends, Form
from pydantic import AfterValidator, TypeAdapter, ValidationError

from hookwright.builder.draft import Draft
from hookwright.errors import HookwrightError
from hookwright.workspace import files

_FROM_JSON = TypeAdapter(Draft)


def within_limits(draft: Draft) -> Draft:
    files.check(draft.files)
    return draft


def from_json(draft: Annotated[str, Form()]) -> Draft:
    try:
        return within_limits(_FROM_JSON.validate_json(draft))
    except ValidationError:
        raise HookwrightError("The draft did not arrive whole. Reload the page.") from None


JsonDraft = Annotated[Draft, AfterValidator(within_limits)]
FormDraft = Annotated[Draft, Depends(from_json)]
