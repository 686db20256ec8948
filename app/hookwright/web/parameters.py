"""Types for what arrives in an address."""

from datetime import date
from typing import Annotated

from pydantic import BeforeValidator, Field

from hookwright.workspace.tables import LARGEST_INTEGER

# A form sends its empty fields too.
Blankable = BeforeValidator(lambda value: None if value == "" else value)

Number = Annotated[int, Field(ge=1, le=LARGEST_INTEGER)]
OptionalNumber = Annotated[Number | None, Blankable]
OptionalDate = Annotated[date | None, Blankable]
