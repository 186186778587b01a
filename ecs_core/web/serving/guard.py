"""The check in front of every page, route and WebSocket: Host, Origin and token."""

import re

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from ecs_core.web import context
from ecs_core.web.serving import access, sign_in

_HEADERS = {
    "Content-Security-Policy": "frame-ancestors 'self'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_NO_TOKEN = (
    "ECS Studio needs your personal link. Open the one that `ecs app` printed,"
    " or ask the workspace's owner for one."
)


class Guard:
    """Turns a request away before Streamlit sees it, or notes who sent it."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        request, workspace = HTTPConnection(scope), context.workspace()
        if not _from_our_own_address(request):
            refusal = _refusal(scope, 403, "This request came by way of another site or address.")
            return await refusal(scope, receive, send)
        token = access.redeem(workspace, _token(request))
        viewer = await run_in_threadpool(access.identify, workspace, token)
        if viewer is None:
            return await _refusal(scope, 401, _NO_TOKEN)(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        async def receive_while_allowed() -> Message:
            message = await receive()
            if message["type"] == "websocket.receive" and not await run_in_threadpool(
                access.identify, workspace, token
            ):
                await send({"type": "websocket.close", "code": 1008})
                return {"type": "websocket.disconnect", "code": 1008}
            return message

        if "token" in request.query_params and _is_for_a_page(request):
            reply = await run_in_threadpool(sign_in.answer, request, viewer, token)
            return await reply(scope, receive, send_with_headers)
        request.state.viewer = viewer
        MutableHeaders(scope=scope)[context.VIEWER_HEADER] = context.encode(viewer)
        return await self.app(scope, receive_while_allowed, send_with_headers)


def _from_our_own_address(request: HTTPConnection) -> bool:
    host = request.headers.get("host", "").lower()
    own = f"http://{host}" if access.is_loopback(host) else f"https://{host}"
    if own.startswith("https:") and own != access.public_url():
        return False
    return request.headers.get("origin", own).lower() == own


def _token(request: HTTPConnection) -> str:
    return (
        request.query_params.get("token")
        or request.headers.get("authorization", "").partition("Bearer ")[2]
        or request.cookies.get(access.cookie_name(context.workspace()), "")
    )


def _is_for_a_page(request: HTTPConnection) -> bool:
    return request.scope.get("method") == "GET" and bool(re.fullmatch(r"/\w*/?", request.url.path))


def _refusal(scope: Scope, status: int, text: str) -> ASGIApp:
    if scope["type"] == "websocket":
        return WebSocketClose(1008)
    return PlainTextResponse(text, status, _HEADERS)
