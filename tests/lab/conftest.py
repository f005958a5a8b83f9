"""One server and one browser for all the lab's tests. Each test gets a tab of its own."""

import pytest
from playwright.sync_api import expect, sync_playwright

from glassnet.lab import tabs
from tests.lab.browsing import PATIENCE_MS, client, serving


@pytest.fixture(scope="session")
def models_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("lab") / "models"


@pytest.fixture(scope="session")
def address(models_folder):
    with pytest.MonkeyPatch.context() as patch, serving(tabs.Setup(models_folder)) as address:
        patch.setattr(tabs, "MAX_TABS", 1000)
        yield address


@pytest.fixture
def api(address):
    """An HTTP client that acts as one tab: api.get("start")."""
    with client(address) as tab:
        yield tab


# Playwright keeps an event loop running in this thread, which other packages' tests must not meet.
@pytest.fixture(scope="module")
def browser(program):
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program("chromium"), args=["--disable-gpu"]
        )


@pytest.fixture
def visit(browser, address):
    """visit("digits") opens a page in a new tab. The test fails if the console shows an error."""
    context = browser.new_context(viewport={"width": 1366, "height": 768}, reduced_motion="reduce")
    context.set_default_timeout(PATIENCE_MS)
    errors = []

    def note(message):
        # Chromium logs each refusal (status 400) itself, though the page handles it.
        if message.type == "error" and "status of 400" not in message.text:
            errors.append(message.text)

    context.on("console", note)
    context.on("weberror", lambda error: errors.append(error.error))

    def open_page(name, at=address):
        page = context.new_page()
        page.goto(f"{at}#{name}")
        expect(page.locator("main")).to_have_attribute("aria-busy", "false")
        return page

    yield open_page
    context.close()
    assert not errors
