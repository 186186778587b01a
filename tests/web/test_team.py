"""The owner invites a coder, in a browser: on this computer, and through the documented nginx."""

import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from ecs_core.workspace import team
from tests.support.server import SCREEN, free_port
from tests.support.workspaces import add_person

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
NAME = "<b>=1+1</b> *x*"


@contextmanager
def nginx(folder, port, app_port):
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout ecs.key -out ecs.crt"
    subprocess.run(["openssl", *request.split()], cwd=folder, check=True, capture_output=True)
    site = (Path(__file__).parents[2] / "docs" / "nginx.conf").read_text()
    site = site.replace("listen 443", f"listen 127.0.0.1:{port}").replace(":8501", f":{app_port}")
    site = site.replace("/etc/ssl", str(folder)).replace("/var/log/nginx", str(folder))
    (folder / "nginx.conf").write_text(
        f"daemon off; pid {folder}/pid; events {{}} http {{ {site} }}"
    )
    command = [NGINX, "-c", folder / "nginx.conf", "-e", folder / "error.log"]
    with subprocess.Popen(command) as process:
        try:
            while process.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.05)
            yield
        finally:
            process.terminate()


@pytest.mark.skipif(not NGINX, reason="needs nginx")
def test_a_blind_coder_works_behind_nginx_until_withdrawn(workspace, serve, browser, tmp_path):
    add_person(workspace)
    port = free_port()
    public = f"https://ecs.localhost:{port}"  # browsers send every *.localhost to loopback
    server = serve(workspace, "--public-url", public)
    expect.set_options(timeout=60_000)
    with nginx(tmp_path, port, server.port):
        owner, coder = (browser.new_page(viewport=SCREEN, ignore_https_errors=True) for _ in "12")
        owner.goto(f"{public}/workspace?token={server.token}")
        owner.get_by_label("Name of a new coder").fill(NAME)
        owner.get_by_role("button", name="Make their link").click()
        link = owner.get_by_text(f"{public}/?token=").inner_text().strip()
        expect(owner.get_by_text(f"Give this link to {NAME}.")).to_be_visible()

        coder.goto(link)
        expect(coder.get_by_role("link", name="Review").first).to_be_visible()
        expect(coder.get_by_role("link", name="Compare")).to_have_count(0)
        assert "token" not in coder.url + owner.url
        assert all(c["secure"] for c in coder.context.cookies() if c["name"].startswith("ecs-"))
        coder.goto(f"{public}/workspace")
        expect(coder.get_by_role("heading", name="Your history")).to_be_visible()

        owner.get_by_role("button", name="Withdraw").click()
        expect(owner.get_by_text("link withdrawn")).to_be_visible()
        assert coder.reload().status == 401
    log = (tmp_path / "ecs.log").read_text()
    assert "/workspace" in log and "token" not in log
    with httpx.Client(trust_env=False) as client:
        assert client.get(server.link(), headers={"Host": "other.localhost"}).status_code == 403


def test_a_coders_link_in_the_owners_browser_asks_before_each_switch(workspace, serve, page):
    team.assign(workspace, NAME, [add_person(workspace).video_id])
    server = serve(workspace)
    page.goto(server.link("/workspace"))
    page.get_by_role("button", name="Make a blind link").click()
    link = page.get_by_text("/?token=").inner_text().strip()
    owners_pages = page.get_by_role("link", name="Compare")

    page.goto(link)
    page.get_by_role("link", name="Stay the owner").click()
    expect(owners_pages.first).to_be_visible()

    page.goto(link)
    page.get_by_role("link", name=f"Switch to {NAME} (blind)").click()
    for address in server.url, link:
        page.goto(address)
        expect(page.get_by_role("heading", name=f"{NAME}: 1 video to code blind")).to_be_visible()
        expect(owners_pages).to_have_count(0)

    page.goto(server.link("/workspace"))  # as when the app is started again
    assert server.token not in page.content()
    page.get_by_role("link", name="Switch to the owner").click()
    expect(page.get_by_text(f"{NAME} · blind · 1 video · 0% reviewed")).to_be_visible()
