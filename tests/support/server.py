"""A real app on loopback, and a real browser."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress

import httpx
import psutil
from playwright.sync_api import ViewportSize, sync_playwright

SCREEN: ViewportSize = {"width": 1366, "height": 768}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    """`ecs app` on a workspace folder, as a context manager."""

    token = "owner-token-for-tests"

    def __init__(self, root, *options, command=(sys.executable, "-m", "ecs_core.cli")):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.command = [*command, "app", "-w", str(root), "--port", str(self.port), *options]
        self.log_file = tempfile.TemporaryFile("a+")  # noqa: SIM115

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.kill()
        self.log_file.close()

    @property
    def log(self):
        self.log_file.seek(0)
        return self.log_file.read()

    def link(self, path="/", token=None):
        return f"{self.url}{path}{'&' if '?' in path else '?'}token={token or self.token}"

    def client(self, token=None):
        headers = {"Authorization": f"Bearer {token or self.token}"}
        return httpx.Client(base_url=self.url, headers=headers, timeout=60, trust_env=False)

    def start(self):
        self.process = subprocess.Popen(
            [*self.command, "--no-browser"],
            env={**os.environ, "ECS_TOKEN": self.token},
            stdout=self.log_file,
            stderr=subprocess.STDOUT,
        )
        deadline = time.monotonic() + 180
        with self.client() as client:
            while self.process.poll() is None and time.monotonic() < deadline:
                with suppress(httpx.TransportError):
                    if client.get("/_stcore/health").is_success:
                        return
                time.sleep(0.05)
        self.kill()
        raise RuntimeError(f"the app did not start:\n{self.log}")

    def kill(self):
        """End the app and all that it started, with no chance to clean up."""
        if self.process.poll() is None:
            app = psutil.Process(self.process.pid)
            for process in [app, *app.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        self.process.wait()

    def restart(self):
        self.kill()
        self.start()


def chromium_path():
    names = (os.environ.get("ECS_TEST_BROWSER", "chromium"), "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium_path(), args=["--disable-quic"]
        )
        try:
            yield browser
        finally:
            browser.close()
