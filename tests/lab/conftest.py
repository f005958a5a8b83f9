"""One server and one browser for all the lab's tests. Each test gets a project of its own."""

import pytest
from playwright.sync_api import expect, sync_playwright

from glassnet.lab.hosts import server
from tests.lab.asking import Asker
from tests.lab.browsing import PATIENCE_MS, serving


@pytest.fixture(scope="session")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    with pytest.MonkeyPatch.context() as patch, serving(folder) as address:
        patch.setattr(server, "MAX_BROWSERS", 1000)
        yield address


@pytest.fixture
def lab(tmp_path):
    """The lab's logic, with no host."""
    asker = Asker(store=tmp_path / "store", folder=tmp_path / "models")
    yield asker
    asker.logic.close()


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
        if message.type == "error":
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
