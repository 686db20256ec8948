"""The only code that speaks to a model. Importing it loads neither pydantic nor the SDK."""

import os

from hookwright.llm.model import Call, Model, ModelError, ModelReply

__all__ = ["PREFIX", "Call", "Model", "ModelError", "ModelReply", "model_from_environment"]

PREFIX = "HOOKWRIGHT_MODEL_"


def model_from_environment() -> Model | None:
    if not any(name.upper().startswith(PREFIX) and value for name, value in os.environ.items()):
        return None
    from hookwright.llm.settings import from_environment

    return from_environment()
