"""Opening a page in the Chromium on PATH, with no network."""

from contextlib import contextmanager

from tests.support import absent, program


@contextmanager
def chromium_page(path, width=1000, **context):
    """A Playwright page that shows the file. Any script error or further request fails the test."""
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        absent("playwright")
    faults, address = [], path.resolve().as_uri()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"))
        page = browser.new_page(viewport={"width": width, "height": 800}, offline=True, **context)
        page.on("pageerror", faults.append)
        page.on("request", lambda request: _note_request(request.url, address, faults))
        page.goto(address)
        yield page
        browser.close()
    assert not faults


def _note_request(url, address, faults):
    if url != address and not url.startswith(("data:", "blob:")):
        faults.append(f"asked for {url}")


def runs_off_page(page):
    return page.evaluate("document.documentElement.scrollWidth > window.innerWidth")
