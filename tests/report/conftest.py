import os
import shutil

import pytest

# Left alone, Chromium calls home at every start.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium")
    if chromium is None:
        is_required = os.environ.get("TFIDF_EXPLAIN_REQUIRE_BROWSER") == "1"
        (pytest.fail if is_required else pytest.skip)("there is no chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture(scope="session")
def tab(browser):
    return browser.new_page()


@pytest.fixture
def visit(tab, tmp_path):
    """Opens HTML as a file. The test fails if it makes a request, logs or opens a dialog."""
    incidents, opened = [], []

    def on_request(request):
        if request.url not in opened:
            incidents.append(request.url)

    def on_dialog(dialog):
        incidents.append(dialog.message)
        dialog.dismiss()

    listeners = {
        "request": on_request,
        "dialog": on_dialog,
        "console": lambda message: incidents.append(message.text),
        "pageerror": lambda error: incidents.append(error.message),
    }

    def open_html(html, width=1000, scheme="light", media="screen"):
        path = tmp_path / f"{len(opened)}.html"
        path.write_text(html, encoding="utf-8")
        opened.append(path.as_uri())
        tab.set_viewport_size({"width": width, "height": 800})
        tab.emulate_media(color_scheme=scheme, media=media)
        tab.goto(opened[-1])
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield open_html
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert incidents == []
