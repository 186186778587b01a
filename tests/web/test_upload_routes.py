import socket
import time

import psutil
import pytest

from ecs_core.errors import EcsError
from ecs_core.workflows.library.upload import file_name
from ecs_core.workspace import Workspace, team, videos
from tests.support.casts import clip
from tests.support.server import Server


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return Workspace(tmp_path_factory.mktemp("uploads") / "ws")


@pytest.fixture(scope="module")
def server(workspace):
    with Server(workspace.root) as running:
        yield running


def put(server, name, content, token=None, **headers):
    with server.client(token) as client:
        return client.put("/ecs/upload", params={"name": name}, content=content, headers=headers)


def stored(workspace):
    return {path for path in (workspace.root / "videos").rglob("*") if path.is_file()}


def announce(server, size):
    """A connection that has sent an upload's headers and none of its body."""
    connection = socket.create_connection(("127.0.0.1", server.port), timeout=60)
    connection.sendall(
        f"PUT /ecs/upload?name=big.mp4 HTTP/1.1\r\nHost: 127.0.0.1:{server.port}\r\n"
        f"Authorization: Bearer {server.token}\r\nContent-Length: {size}\r\n\r\n".encode()
    )
    return connection


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_an_upload_is_kept_once_and_a_namesake_beside_it(server, workspace, tmp_path):
    one, other = (clip(tmp_path / f"{seed}.mp4", seed).read_bytes() for seed in (1, 2))
    before = stored(workspace)

    ids = [put(server, "día 1.mp4", data).json()["video"] for data in (one, one, other)]

    assert ids[0] == ids[1] != ids[2]
    assert [videos.get(workspace, id_).path.read_bytes() for id_ in ids] == [one, one, other]
    assert len(stored(workspace) - before) == 2
    assert videos.display_names(workspace)[ids[2]] == "upload 2/día 1.mp4"


def test_what_is_no_video_gets_its_line_and_streams_past_the_memory(server, workspace):
    before, process = stored(workspace), psutil.Process(server.process.pid)
    put(server, "warm-up.mp4", b"text")
    held = []

    def body():
        for _ in range(150):
            held.append(process.memory_info().rss)
            yield bytes(2**20)

    reply = put(server, "zeros.mp4", body(), **{"Content-Length": str(150 * 2**20)})

    assert reply.status_code == 400
    assert reply.json()["error"].startswith("zeros.mp4: it is not a video")
    assert max(held) - held[0] < 50 * 2**20
    assert stored(workspace) == before


def test_past_the_limit_it_is_refused_before_a_byte_is_sent(server):
    with announce(server, 51 * 10**9) as connection, connection.makefile("rb") as reply:
        assert b" 400 " in reply.readline()


def test_an_upload_that_breaks_off_leaves_nothing(server, workspace):
    before = stored(workspace)
    with announce(server, 10**6) as connection:
        connection.sendall(bytes(1000))
        wait_until(lambda: stored(workspace) != before)
    wait_until(lambda: stored(workspace) == before)


def test_only_the_owner_uploads_and_starts_analyses(server, workspace, tmp_path):
    token, before = team.invite(workspace, "ann"), stored(workspace)
    assert put(server, "a.mp4", clip(tmp_path / "a.mp4", 3).read_bytes(), token).status_code == 403
    with server.client(token) as client:
        assert client.post("/ecs/analyses?video=1").status_code == 403
    assert stored(workspace) == before


@pytest.mark.parametrize(
    ("sent", "kept"),
    [("../../a.mp4", "a.mp4"), ("C:\\clips\\a?.mp4", "a_.mp4"), (".hidden.mp4 ", "hidden.mp4")],
)
def test_a_name_holds_no_folder(sent, kept):
    assert file_name(sent) == kept


@pytest.mark.parametrize("sent", ["", "..", "a/", "é" * 200])
def test_an_unusable_name_is_refused(sent):
    with pytest.raises(EcsError):
        file_name(sent)
