"""The health check, which needs no sign-in."""

from fastapi import APIRouter

from hookwright.web.access import Anyone

router = APIRouter()


@router.get("/healthz")
async def health(_: Anyone) -> dict[str, str]:
    return {"status": "ok"}
