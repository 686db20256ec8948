"""The one kind of error that is shown to users."""


class HookwrightError(Exception):
    """A failure the user can act on. Its text says what happened and what to do next.

    The command line prints it and exits with 2; the server shows it with `http_status`.
    """

    http_status = 422
