"""What a user clicks for each feature. Every method returns once the result is on screen."""

import re
from pathlib import Path

from playwright.sync_api import Locator, Page

from benchmarks import browsing
from ecs_core.workspace import Workspace, jobs


class App:
    """The app in a browser."""

    def __init__(self, page: Page, workspace: Workspace) -> None:
        self.page, self.workspace = page, workspace
        page.set_default_timeout(600_000)

    def open(self, link: str) -> None:
        self.page.goto(link)
        self._see(self._button("Add and analyse"))

    def add(self, folder: Path) -> None:
        self.page.get_by_label("Or a video or folder").fill(str(folder))
        self._run_job("Add and analyse")
        self._see(self.page.get_by_text("Ready to review"))

    def import_files(self, folder: Path, name: str) -> None:
        self._go("Videos")
        self._press(self._button("Import annotations"))
        dialog = self.page.get_by_role("dialog")
        for label, text in ("Or a folder or file", str(folder)), ("Name", name):
            field = dialog.get_by_role("textbox", name=label)
            self._see(field)
            field.fill(text)
            field.press("Enter")
        self.page.wait_for_function(
            "name => [...document.querySelectorAll('[role=dialog] td')].some("
            "cell => cell.textContent.endsWith(' ' + name))",
            arg=name,
        )
        self._press(self._button(re.compile(r"Import \d+ file")))
        self._see(dialog, shown=False)

    def check_scatter(self) -> None:
        self._go("Gaze", "Check codings")
        self._see(self.page.get_by_text("worst first"))
        while (rest := self._button("Check the other")).count():
            same = self._button(rest.inner_text())
            self._press(same)
            self._see(same, shown=False)

    def leaderboard(self) -> None:
        self._go("Compare", "Runs against a coder")
        self._see(self.page.get_by_text("Scored on"))

    def agreement(self) -> None:
        self._go("Compare", "Agreement between coders")
        self._see(self.page.get_by_test_id("stMetric"))

    def report(self) -> None:
        self._go("Report", "Tables and report")
        self._download(self._button("All files"))

    def export(self) -> None:
        self._go("Report", "Export to ELAN")
        self._press(self._button(re.compile("^Export$")))
        self._download(self._button(re.compile(r"Download \S+\.")))

    def check(self) -> None:
        self._go("Workspace", "Backups")
        self._press(self._button("Check the workspace"))
        self._see(self.page.get_by_text("Nothing is wrong"))

    def train(self, title: str, name: str) -> None:
        self._go("Models")
        self._press(self.page.get_by_role("radio", name=title))
        self._see(self.page.locator(f"input[value='{name}']"))
        self._run_job(re.compile("^Train$"))
        self._see(self.page.get_by_text(f"{title} on "))

    def predict(self) -> None:
        """With the model that was trained last."""
        self._run_job("Label all videos")
        self._see(self.page.get_by_text("See it in Compare"))

    def _go(self, name: str, tab: str = "") -> None:
        browsing.switch_to(self.page, name)
        if tab:
            self._press(self.page.get_by_role("tab", name=tab))

    def _button(self, name: str | re.Pattern[str]) -> Locator:
        return self.page.get_by_role("button", name=name)

    def _press(self, control: Locator) -> None:
        self._see(control)
        control.first.click()

    def _download(self, button: Locator) -> None:
        with self.page.expect_download() as download:
            self._press(button)
        assert download.value.path().stat().st_size

    def _run_job(self, button: str | re.Pattern[str]) -> None:
        self._press(self._button(button))
        while not (started := jobs.pending(self.workspace)):
            self.page.wait_for_timeout(20)
        while (job := jobs.get(self.workspace, started[-1].id)) and job.active:
            self.page.wait_for_timeout(100)
        assert job and job.state == "done", job

    def _see(self, wanted: Locator, *, shown: bool = True) -> None:
        """Playwright's own waiting soon looks only twice a second."""
        while bool(wanted.count()) != shown:
            faults = self.page.get_by_test_id("stException").all_inner_texts()
            assert not faults, faults
            self.page.wait_for_timeout(25)
        self.page.wait_for_function(browsing.SETTLED, polling=10)
