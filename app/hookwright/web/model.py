"""The server's model: the environment's, or else the one that an admin chose."""

from typing import Annotated

from fastapi import Depends

from hookwright.llm import Model, model_from_environment
from hookwright.llm.settings import choose
from hookwright.web.access import AppDatabase
from hookwright.workspace import preferences

PREFERENCE = "model"


def configured_model(database: AppDatabase) -> Model | None:
    if model := model_from_environment():
        return model
    with database.session() as db:
        chosen = preferences.get(db, PREFERENCE)
    return choose(chosen).to_model() if chosen else None


AppModel = Annotated[Model | None, Depends(configured_model)]
