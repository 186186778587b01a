"""Timing the app as a browser shows it."""

import time

from playwright.sync_api import Page

PAGES = {
    "Gaze": (".st-key-gaze-body .point", ""),
    "Review": ("[aria-label=Timeline][data-from]", ""),
    "Models": ("button", "Train"),
    "Compare": ("[role=tab]", "Agreement"),
    "Report": ("[role=tab]", "Tables"),
    "Workspace": ("[role=tab]", "Backups"),
    "Videos": ("[placeholder='Search by name']", ""),
}
"""Something that only this page shows: a selector, and text within it."""

# Both run in the page: asking from outside, many times a second, would slow what is timed.
_SHOWN = """([selector, text]) => {
    const fault = document.querySelector('[data-testid=stException]');
    if (fault) throw new Error(fault.innerText);
    return [...document.querySelectorAll(selector)].some(e => e.textContent.includes(text))
        || [...document.querySelectorAll('.st-key-editor *')].some(
            e => e.shadowRoot?.querySelector(selector));
}"""
SETTLED = """() => document.querySelector('[data-test-script-state=notRunning]')
    && [...document.querySelectorAll('[data-testid=stSkeleton], [data-stale=true]')].every(
        e => e.closest('.st-key-preloaded'))
    && [...document.images].every(image => image.complete || image.loading == 'lazy')"""


def wait_until_drawn(page: Page, name: str) -> float:
    """Return, once nothing on the page is still loading, the moment when it began to show."""
    page.wait_for_function(_SHOWN, arg=PAGES[name], polling=10, timeout=120_000)
    shown_at = time.perf_counter()
    page.wait_for_function(SETTLED, polling=10, timeout=120_000)
    return shown_at


def switch_to(page: Page, name: str) -> tuple[float, float]:
    """Seconds from a click in the navigation bar until that page shows, and until it is whole."""
    links = page.get_by_test_id("stTopNavLink").filter(has_text=name, visible=True)
    link = links.first.element_handle()
    start = time.perf_counter()
    link.dispatch_event("click")
    return wait_until_drawn(page, name) - start, time.perf_counter() - start
