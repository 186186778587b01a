import sys
import threading
from types import SimpleNamespace

from ecs_core.web import warmup


def test_the_pages_imports_are_run_after_a_page_and_never_during_one(tmp_path, monkeypatch):
    imported = threading.Event()
    monkeypatch.setitem(sys.modules, "warmup_probe", SimpleNamespace(imported=imported))
    monkeypatch.setattr(warmup, "_ALSO", ())
    monkeypatch.setattr(warmup, "_FIRST_PAGE_S", 0)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "needed.py").write_text("import warmup_probe\nwarmup_probe.imported.set()")
    pages = tmp_path / "pages"
    pages.mkdir()
    (pages / "one.py").write_text("raise SystemExit\nimport needed")

    def quick_page():
        with warmup.held_back(pages):
            pass

    with warmup.held_back(pages):
        other = threading.Thread(target=quick_page)
        other.start()
        other.join()
        assert not imported.wait(0.1)
    assert imported.wait(60)
