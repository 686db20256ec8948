"""A model's settings, from HOOKWRIGHT_MODEL_* variables or from an admin's form."""

import re
from collections.abc import Callable, Mapping
from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import BaseModel, Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from hookwright.errors import HookwrightError
from hookwright.llm.model import PREFIX, Model

_AZURE_HOST = re.compile(r"[a-z0-9-]+\.(?:openai|cognitiveservices|services\.ai)\.azure\.com")


class Choice(BaseModel):
    """All but the key. A form sets only these, so no key is stored or sent where a form says."""

    url: str = Field(
        max_length=500,
        description="An Azure OpenAI endpoint, or the base URL of an OpenAI-compatible server.",
    )
    name: str = Field(
        min_length=1,
        max_length=200,
        description="The deployment or model that plays the agent, and judges by default.",
    )
    deployments: Annotated[dict[str, str], NoDecode] = Field(
        {},
        description="Judges for the names in hooks' `model` fields, "
        "such as `ReasoningFast=small,ReasoningHeavy=large`.",
    )
    timeout: float = Field(60, gt=0, le=1800, description="Seconds to wait for one reply.")
    retries: int = Field(
        3, ge=0, le=10, description="Retries after a rate limit, a time-out or a server error."
    )
    reasoning_effort: str = Field(
        "",
        pattern=r"^[a-z]{0,20}$",
        description="Sent as `reasoning_effort`, such as `low`. Left out, `none` is sent only to "
        "a model that refuses tools without it.",
    )

    @field_validator("url")
    @classmethod
    def _base_url(cls, value: str) -> str:
        url = urlsplit(value.strip())
        is_web = url.scheme in ("http", "https") and re.fullmatch(r"[\w.:\[\]@-]+", url.netloc)
        if not is_web or not url.hostname or url.port == 0:
            raise ValueError("must be an address that starts with https:// or http://")
        if "@" in url.netloc:
            raise ValueError("must not hold a user name or a password")
        if _is_azure(url.geturl()):  # The portal shows several addresses for one resource.
            return f"https://{url.hostname}/openai/v1"
        if url.query or url.fragment:
            raise ValueError("must end with its path, such as /v1")
        path = url.path.rstrip("/").removesuffix("/chat/completions")
        return f"{url.scheme}://{url.netloc}{path or '/v1'}"

    @field_validator("deployments", mode="before")
    @classmethod
    def _pairs(cls, value: object) -> object:
        if not isinstance(value, str):
            return value
        pairs = [pair.partition("=") for pair in re.split("[,\n]", value) if pair.strip()]
        if not all(name.strip() and deployment.strip() for name, _, deployment in pairs):
            raise ValueError("must be pairs such as ReasoningFast=small, separated by commas")
        return {name.strip(): deployment.strip() for name, _, deployment in pairs}

    def to_model(self, key: str | None = None) -> Model:
        # An Azure token goes to Azure's own hosts and nowhere else.
        sign_in = key is None and _is_azure(self.url)
        return Model(
            self.url,
            self.name,
            key,
            sign_in,
            self.deployments,
            self.timeout,
            self.retries,
            self.reasoning_effort or None,
        )


class ModelSettings(BaseSettings, Choice):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True)

    key: SecretStr | None = Field(
        None, description="The API key. Without one, an Azure endpoint uses your Azure sign-in."
    )

    @field_validator("key")
    @classmethod
    def _fits_a_header(cls, value: SecretStr | None) -> SecretStr | None:
        if value is None:
            return None
        if not re.fullmatch(r"[!-~]+", key := value.get_secret_value().strip()):
            raise ValueError("must be ASCII with no spaces")
        return SecretStr(key)


def from_environment() -> Model:
    try:
        settings = ModelSettings()  # type: ignore[call-arg]
    except ValidationError as error:
        raise _explained(error, lambda field: f"{PREFIX}{field.upper()}") from None
    return settings.to_model(settings.key.get_secret_value() if settings.key else None)


def choose(values: Mapping[str, Any]) -> Choice:
    try:
        return Choice.model_validate(values)
    except ValidationError as error:
        raise _explained(error, lambda field: field) from None


def _is_azure(url: str) -> bool:
    return bool(_AZURE_HOST.fullmatch(urlsplit(url).hostname or ""))


def _explained(error: ValidationError, label: Callable[[str], str]) -> HookwrightError:
    # The values stay out of the message, since one is a secret.
    problems = (
        f"{label(str(problem['loc'][0]))}: {problem['msg'].removeprefix('Value error, ')}"
        for problem in error.errors()
    )
    return HookwrightError(f"Bad model settings. {'. '.join(problems)}.")
