import sys
import threading
from functools import cache
from types import SimpleNamespace

from playwright.sync_api import expect

from ecs_core.web import warmup


def test_the_pages_imports_are_run_after_a_page_and_never_during_one(tmp_path, monkeypatch):
    imported, parts = threading.Event(), tmp_path / "parts"
    monkeypatch.setitem(sys.modules, "warmup_probe", SimpleNamespace(imported=imported))
    monkeypatch.setattr(warmup, "_start", cache(warmup._start.__wrapped__))
    monkeypatch.setattr(warmup, "web", SimpleNamespace(__name__="parts", __path__=[str(parts)]))
    monkeypatch.setattr(warmup, "_ALSO", ())
    monkeypatch.setattr(warmup, "_FIRST_PAGE_S", 0)
    monkeypatch.syspath_prepend(tmp_path)
    parts.mkdir()
    (parts / "needed.py").write_text("import warmup_probe\nwarmup_probe.imported.set()")

    def quick_page():
        with warmup.held_back():
            pass

    with warmup.held_back():
        other = threading.Thread(target=quick_page)
        other.start()
        other.join()
        assert not imported.wait(0.1)
    assert imported.wait(60)


TIMER_BY_HAND = """const real = setInterval;
window.setInterval = (run, ms) => ms == 250 ? void (window.tick = run) : real(run, ms);"""
TICK = """window.tick && document.querySelector("[data-test-script-state=notRunning]")
    && (tick(), true)"""
WITHIN_REACH = """(box) => [...box.querySelectorAll("*")].filter((part) => {
    const {x, y, width, height} = part.getBoundingClientRect();
    const hit = document.elementFromPoint(x + width / 2, y + height / 2);
    return box.contains(hit) || part.checkVisibility({visibilityProperty: true});
}).map((part) => part.outerHTML.slice(0, 80))"""


def test_the_preload_is_out_of_reach_and_leaves_the_page_as_it_is(workspace, serve, page):
    server, unseen = serve(workspace), page.locator(".st-key-preloaded")
    page.add_init_script(TIMER_BY_HAND)
    page.goto(server.link())
    page.get_by_role("button", name="Add and analyse").click()
    error, path = page.get_by_text("Type or browse"), page.get_by_label("Or a video or folder")
    expect(error).to_be_visible()
    path.fill("/half")

    page.wait_for_function(TICK)
    expect(unseen.locator(".nsewdrag")).to_be_attached()
    assert unseen.evaluate(WITHIN_REACH) == []
    gone = "!document.querySelector('.st-key-preloaded .stBidiComponent')"
    page.wait_for_function(f"{TICK} && {gone}", polling=100)
    expect(error).to_be_visible()
    expect(path).to_have_value("/half")
    expect(path).to_be_focused()
    assert "Traceback" not in server.log
