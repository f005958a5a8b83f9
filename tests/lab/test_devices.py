"""The site on an iPad, in a frame that may keep nothing, and behind a school's filter."""

import re
import shutil

from playwright.sync_api import expect

from glassnet.lab.site import pins
from glassnet.lab.site.folder import read_manifest
from tests.lab.browsing import PATIENCE_MS
from tests.lab.hosting import plain_host
from tests.lab.test_pages import answer, press

IPAD = (
    "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like Gecko)"
    " Version/18.3 Safari/605.1.15"
)
BLOCK_PAGE = b"<title>Blocked</title>This page is blocked."
# Whatever is asked of the service worker, and the sizes of what it then has.
KEEP = """async (pieces) => {
  const cache = await caches.open((await caches.keys())[0]);
  await cache.put(pieces[1][0], new Response("from an older visit"));
  const { active } = await navigator.serviceWorker.ready;
  for (const piece of pieces) active.postMessage({ pieces: [piece] });
  const size = async ([path]) => (await (await cache.match(path))?.blob())?.size;
  for (const piece of pieces.slice(1))
    while ((await size(piece)) !== piece[1]) await new Promise((wake) => setTimeout(wake, 50));
  return size(pieces[0]);
}"""


def test_an_ipad_in_a_frame_that_may_keep_nothing(browser, site, tmp_path):
    folder = shutil.copytree(site, tmp_path / "site")
    with plain_host(folder) as host, browser.new_context(user_agent=IPAD) as context:
        framed = host.address.replace("127.0.0.1", "localhost")
        blog = f'<iframe src="{framed}#digits" width="1200" height="700"></iframe>'
        (folder / "blog.html").write_text(blog, "utf-8")
        context.add_init_script("""
          const get = () => { throw new DOMException("Denied.", "SecurityError"); };
          Object.defineProperty(window, "localStorage", { get });
          Object.defineProperty(navigator, "serviceWorker", { get });
        """)
        context.set_default_timeout(PATIENCE_MS)
        page, said, errors = context.new_page(), [], []
        page.on("console", lambda message: said.append(message.text))
        page.on("pageerror", errors.append)
        page.goto(f"{host.address}blog.html")
        lab = page.frames[1]
        expect(answer(lab)).to_have_text("7")
        assert {"Python does without JsvError_Check.", "Python does without trampoline_call."} <= {
            *said
        }
        expect(lab.get_by_label("Photo", exact=True).last).to_have_attribute("accept", "image/*")
        press(lab, "Switch between light and dark")
        lab.evaluate("location.hash = 'learn'")
        expect(lab.get_by_role("link", name="Start the first lesson")).to_be_visible()
        lab.evaluate("location.hash = 'gestures'")
        expect(lab.get_by_label("Open a file")).to_have_attribute("accept", "")
        for button, features in [
            ("Connect a micro:bit", "serial"),
            ("Use this device's sensor", "accelerometer; gyroscope"),
        ]:
            press(lab, button)
            expect(lab.locator(".error-banner")).to_contain_text(f'allow="{features}"')
        assert not errors


def test_a_filters_block_page_is_never_kept(browser, site, tmp_path):
    folder = shutil.copytree(site, tmp_path / "site")
    bundles = read_manifest(site).bundles.values()
    pieces = [piece for b in bundles if b.when == "on use" for piece in b.pieces.items()][:3]
    (folder / pieces[0][0]).write_bytes(BLOCK_PAGE)
    with plain_host(folder) as host, browser.new_context() as context:
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.goto(f"{host.address}elsewhere.html")
        page.evaluate("navigator.serviceWorker.register('service-worker.js').then(() => 0)")
        page.evaluate("navigator.serviceWorker.ready.then(() => 0)")
        assert page.evaluate(KEEP, pieces) is None
        (folder / "elsewhere.html").write_bytes(BLOCK_PAGE)
        page.reload()
        expect(page.get_by_role("heading")).to_contain_text("another window")


def test_the_licences_cover_all_that_the_site_passes_on(site):
    text = (site / "licences.txt").read_text("utf-8")
    credits, *notices = text.split("\n==== ")
    for pin in (pins.PYODIDE, pins.MAGICK, *pins.WHEELS):
        assert pin.name in credits or any(each.startswith(f"{pin.name} ") for each in notices)
    parts = re.findall(r"^\[ (\w+) (.*?)(?=^\[ |^==== |\Z)", text, re.DOTALL | re.MULTILINE)
    copyleft = [name for name, notice in parts if "LESSER GENERAL PUBLIC" in notice]
    assert copyleft
    assert all(re.search(rf"https://\S+{name}\n", credits, re.IGNORECASE) for name in copyleft)
