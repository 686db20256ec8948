"""Cookies, named and flagged to suit the kind of server."""

from dataclasses import dataclass

from fastapi import Request, Response


@dataclass(frozen=True)
class Cookie:
    request: Request
    purpose: str

    @property
    def _secure(self) -> bool:
        return bool(self.request.app.state.settings.https)

    @property
    def _name(self) -> str:
        if self._secure:  # The prefix stops a sibling domain from planting the cookie.
            return f"__Host-hookwright-{self.purpose}"
        if self.request.app.state.settings.team_mode:
            return f"hookwright-{self.purpose}"
        # Browsers share cookies between ports, and one person may run several servers.
        return f"hookwright-{self.purpose}-{self.request.url.port}"

    def read(self) -> str:
        return self.request.cookies.get(self._name, "")

    def write(self, response: Response, value: str, seconds: int | None = None) -> None:
        response.set_cookie(
            self._name, value, max_age=seconds, secure=self._secure, httponly=True, samesite="lax"
        )

    def clear(self, response: Response) -> None:
        self.write(response, "", seconds=0)


def session_cookie(request: Request) -> Cookie:
    return Cookie(request, "session")
