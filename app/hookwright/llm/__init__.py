"""The only code that speaks to a model. Importing it loads neither pydantic nor the SDK."""

import os
import threading
from collections.abc import Iterator

from hookwright.llm.model import PREFIX, Call, Model, ModelError, ModelReply, ModelRequest

__all__ = [
    "PREFIX",
    "Call",
    "Model",
    "ModelError",
    "ModelReply",
    "ModelRequest",
    "ask",
    "model_from_environment",
    "stream",
]


def model_from_environment() -> Model | None:
    if not any(name.upper().startswith(PREFIX) and value for name, value in os.environ.items()):
        return None
    from hookwright.llm.settings import from_environment

    return from_environment()


def stream(
    model: Model, request: ModelRequest, cancel: threading.Event | None = None
) -> Iterator[str | ModelReply]:
    """Pieces of text as they come, and then the whole reply. `cancel` also ends the retries."""
    from hookwright.llm.chat import complete

    return complete(model, request, cancel or threading.Event())


def ask(model: Model, request: ModelRequest, cancel: threading.Event | None = None) -> ModelReply:
    return next(piece for piece in stream(model, request, cancel) if isinstance(piece, ModelReply))
