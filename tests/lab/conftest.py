"""One browser for all the lab's tests. Each test gets a project of its own.

A test that uses `visit` runs on the installed lab. It also runs on the site if it is marked
`both_hosts` or, with ALL_ON_SITE=1, unless it is marked `installed_only`. The site is built first,
unless BUILT_SITE names one.
"""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.lab.asking import Asker
from tests.lab.browsing import PATIENCE_MS, serving
from tests.lab.hosting import built_once, plain_host


@pytest.fixture(scope="session")
def site(tmp_path_factory, worker_id):
    """The folder of a built site. Workers that run side by side share it."""
    if built := os.environ.get("BUILT_SITE"):
        return Path(built)
    base = tmp_path_factory.getbasetemp()
    return built_once((base if worker_id == "master" else base.parent) / "site")


@pytest.fixture(scope="session")
def site_address(site):
    with plain_host(site) as host:
        yield host.address


def pytest_generate_tests(metafunc):
    if "host" in metafunc.fixturenames:
        marked = metafunc.definition.get_closest_marker
        is_wanted = marked("both_hosts") or os.environ.get("ALL_ON_SITE")
        is_for_both = is_wanted and not marked("installed_only")
        metafunc.parametrize("host", ["installed", "site"] if is_for_both else ["installed"])


@pytest.fixture(scope="session")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    with serving(folder) as address:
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
def visit(browser, host, request):
    """visit("digits") opens a page in a new tab. The test fails if the console shows an error."""
    address = request.getfixturevalue("site_address" if host == "site" else "address")
    context = browser.new_context(
        viewport={"width": 1366, "height": 768}, reduced_motion="reduce", service_workers="block"
    )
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
