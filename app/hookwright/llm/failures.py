"""What a model's failure means: whether to try again, and what to tell the user."""

from contextlib import suppress

import openai

from hookwright.llm.model import Model

FILTERED = "The provider's content filter stopped {}."

_ADVICE = {
    401: "Check the key or the Azure sign-in.",
    403: "On Azure, the identity needs the role Cognitive Services OpenAI User.",
    404: "Check the address and the name of the model or deployment.",
    429: "The rate limit outlasted the retries. Run fewer cases at once, or raise the quota.",
}
_PASSING_STATUSES = (408, 409, 429)
_FIRST_PAUSE_SECONDS = 0.5
_LONGEST_BACKOFF_SECONDS = 8
_LONGEST_RETRY_AFTER_SECONDS = 120


def seconds_before_retry(error: openai.APIError, retries_so_far: int) -> float | None:
    """None where trying again would not help."""
    backoff = min(_FIRST_PAUSE_SECONDS * 2.0**retries_so_far, _LONGEST_BACKOFF_SECONDS)
    if isinstance(error, openai.APIConnectionError):
        return backoff
    if not isinstance(error, openai.APIStatusError):
        return None
    if error.status_code < 500 and error.status_code not in _PASSING_STATUSES:
        return None
    for header, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            asked = float(error.response.headers[header]) * unit
            return asked if 0 <= asked <= _LONGEST_RETRY_AFTER_SECONDS else None
    return backoff


def is_about_reasoning_effort(error: openai.APIError) -> bool:
    return isinstance(error, openai.BadRequestError) and "reasoning_effort" in str(error.body)


def explain(error: Exception, model: Model) -> str:
    if isinstance(error, openai.APITimeoutError):
        return f"The model at {model.url} gave no reply within {model.timeout:g} s."
    if isinstance(error, openai.APIConnectionError):
        return f"The model at {model.url} cannot be reached. Check the address, and that it runs."
    if not isinstance(error, openai.APIError):
        return f"The server at {model.url} did not reply with a chat completion."
    if error.code == "content_filter":
        return FILTERED.format("the prompt")
    if not isinstance(error, openai.APIStatusError):
        return f"The model failed while replying. {servers_words(error.body)}"
    advice = _ADVICE.get(error.status_code, "")
    if is_about_reasoning_effort(error):
        advice = "Choose a reasoning effort that it takes, or none at all."
    parts = (f"The model answered {error.status_code}.", advice, servers_words(error.body))
    return " ".join(part for part in parts if part)


def servers_words(body: object) -> str:
    """Servers put their message in `error`, in `error.message` or in `detail`."""
    if isinstance(body, dict):
        return servers_words(body.get("error") or body.get("message") or body.get("detail"))
    is_plain_text = isinstance(body, str) and not body.lstrip().startswith("<")
    return str(body).strip() if is_plain_text else ""
