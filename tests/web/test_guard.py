import re

import httpx
import psutil
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from ecs_core.web.serving import access
from ecs_core.web.serving.server import MAX_REQUEST_BYTES, ROUTES
from ecs_core.workspace import Workspace, team
from tests.support.server import Server

PATHS = [
    *(("GET", path) for path in ["/", "/review", "/_stcore/health", "/media/a.png", "/static/a"]),
    ("PUT", "/_stcore/upload_file/a/b"),
    *(
        (method, re.sub(r"{[^}]*}", "1", route.path))
        for route in ROUTES
        for method in sorted(getattr(route, "methods", ["GET"]))
    ),
]


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return Workspace(tmp_path_factory.mktemp("guard") / "ws").root


@pytest.fixture(scope="module")
def server(root):
    with Server(root) as server:
        yield server


def socket(server, token, origin=None):
    return connect(
        f"ws://127.0.0.1:{server.port}/_stcore/stream",
        origin=origin or server.url,
        additional_headers={"Authorization": f"Bearer {token}"},
        proxy=None,
        open_timeout=60,
    )


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Authorization": ""}, 401),
        ({"Authorization": "Bearer wrong"}, 401),
        ({"Authorization": "", "X-Ecs-Viewer": '{"name": "A", "owner": true}'}, 401),
        ({"Host": "other.invalid"}, 403),
        ({"Host": "localhost.other.invalid"}, 403),
        ({"Origin": "http://localhost:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_every_route_refuses_a_wrong_token_host_or_origin(server, headers, status):
    with server.client() as client:
        replies = {case: client.request(*case, headers=headers).status_code for case in PATHS}
    assert replies == dict.fromkeys(PATHS, status)


def test_no_route_leads_to_a_file_outside_the_workspace(server, root):
    secret = root.parent / "secret.js"
    secret.write_text("not for the browser")
    escapes = [str(secret).replace("/", "%2F"), "..%2F" * 12 + str(secret)[1:], "..%2Fsecret.js"]
    templates = [route.path for route in ROUTES] + ["/static/{}", "/media/{}", "/app/static/{}"]
    with server.client() as client:
        for template in templates:
            for escape in escapes:
                reply = client.get(
                    re.sub(r"{[^}]*}", escape, template) + f"/{escape}" * ("{" not in template)
                )
                assert "not for the browser" not in reply.text
                assert reply.status_code < 500


def test_the_link_becomes_a_cookie_and_leaves_the_address(server):
    with httpx.Client(trust_env=False) as client:
        reply = client.get(server.link("/review?video=3"))
        assert reply.headers["location"] == "/review?video=3"
        assert "HttpOnly" in reply.headers["set-cookie"]
        assert client.get(server.url).status_code == 200
    assert server.log.count(server.token) == 1  # the link that it prints


def test_the_websocket_needs_the_token_and_our_origin(server):
    with socket(server, server.token) as opened:
        assert opened.response.status_code == 101
    for token, origin in [("wrong", None), (server.token, "http://localhost:1")]:
        with pytest.raises(InvalidStatus, match="403"):
            socket(server, token, origin)


def test_withdrawing_a_link_ends_its_requests_and_its_open_page(server, root):
    token = team.invite(Workspace(root), "B")
    with server.client(token) as client, socket(server, token) as opened:
        assert client.get("/").status_code == 200
        team.withdraw(Workspace(root), "B")
        assert client.get("/").status_code == 401
        opened.send(b"")
        with pytest.raises(ConnectionClosed, match="1008"):
            opened.recv(60)
    assert token.encode() not in (root / "workspace.sqlite").read_bytes()


def test_the_browser_is_started_with_a_ticket_that_works_once(workspace, monkeypatch):
    monkeypatch.setenv("ECS_TOKEN", "secret")
    ticket = access.ticket()
    assert [access.redeem(workspace, ticket) for _ in range(2)] == ["secret", ticket]


def test_it_listens_on_loopback_only(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {s.laddr.ip for s in sockets if s.status == "LISTEN"} == {"127.0.0.1"}


def test_an_oversized_request_is_refused(server):
    with server.client() as client:
        assert client.post("/", content=bytes(MAX_REQUEST_BYTES + 1)).status_code == 413
