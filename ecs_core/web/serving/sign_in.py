"""Opening a link. A browser is one viewer in all its tabs, and never becomes another unasked."""

from html import escape

from starlette.datastructures import URL
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, RedirectResponse, Response

from ecs_core.web import context
from ecs_core.web.serving import access
from ecs_core.workspace.team import Viewer

_COOKIE_SECONDS = 90 * 24 * 3600
_QUESTION = """<!doctype html><html lang="en"><title>ECS Studio</title>
<meta name="color-scheme" content="light dark">
<body style="font: 1rem/1.6 system-ui; max-width: 36rem; margin: 5rem auto">
<h2>This browser is signed in as {before}</h2>
<p>You opened the link of {after}. To keep the two apart, open that link in a
<b>private window</b> or in another browser.
<p><a href="/">Stay {before}</a>
<p><a href="{switch}">Switch to {after}</a>, after closing the app’s other tabs.
The way back is {way_back}."""


def answer(request: HTTPConnection, viewer: Viewer, token: str) -> Response:
    """Move the token from the address bar into a cookie, or first ask whether to switch."""
    workspace = context.workspace()
    cookie = access.cookie_name(workspace)
    query = request.url.remove_query_params(["token", "switch"]).query
    page = URL(f"/{request.url.path.strip('/')}?{query}".rstrip("?"))
    before = access.identify(workspace, request.cookies.get(cookie, ""))
    if before and before != viewer and "switch" not in request.query_params:
        again = access.ticket() if viewer.owner else token
        return _question(before, viewer, page.include_query_params(token=again, switch=1))
    response = RedirectResponse(page, 303)
    response.set_cookie(
        cookie,
        token,
        max_age=_COOKIE_SECONDS,
        httponly=True,
        secure=not access.is_loopback(request.headers["host"]),
        samesite="lax",
    )
    return response


def _question(before: Viewer, after: Viewer, switch: URL) -> Response:
    texts = {
        "before": _title(before),
        "after": _title(after),
        "switch": str(switch),
        "way_back": "the link that the app printed" if before.owner else f"{before.name}’s link",
    }
    return HTMLResponse(_QUESTION.format_map({key: escape(text) for key, text in texts.items()}))


def _title(viewer: Viewer) -> str:
    return "the owner" if viewer.owner else viewer.name + " (blind)" * viewer.blind
