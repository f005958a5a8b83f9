"""The order in which the page and the site's worker let messages and long work take turns."""

import pytest
from playwright.sync_api import expect

from tests.lab.samples import RING
from tests.lab.test_pages import choose, drag, press, see

pytestmark = pytest.mark.installed_only

# Each piece of long work takes three messages, and one short message is sent amid the second round.
THREE_AT_ONCE = """async () => {
  const { call } = await import("./shell/api.js");
  const [sent, fromHost] = [[], fetch];
  window.fetch = async (address, options) => {
    if (!address.startsWith("api/fake/")) return fromHost(address, options);
    const route = address.split("/").pop();
    sent.push(route);
    await new Promise((wake) => setTimeout(wake));
    if (sent.length === 4) call("fake/short");
    const isDone = route === "short" || sent.filter((each) => each === route).length === 3;
    return new Response(JSON.stringify(isDone ? { result: null } : { ticket: 1 }));
  };
  await Promise.all(["a", "b", "c"].map((route) => call(`fake/${route}`)));
  return sent.join(" ");
}"""

# In place of Python: a lab that does each thing by a request, which holds it up as work would.
FAKE_PYTHON = """
const take = (name) => {
  const request = new XMLHttpRequest();
  request.open("GET", `/fake/${name}`, false);
  request.send();
};
let slices = 0;
const lab = {
  saves: 0,
  work: () => (take("slice"), ++slices < 2 ? 0 : postMessage({ type: "done" })),
  handle: (route) => (take(route), { toJs: () => ["", new Uint8Array()], destroy() {} }),
};
export const isSupported = () => true;
export const startPython = () => ({ python: { registerJsModule() {} }, newLab: () => lab });
"""

# The rests after looks of a second each: as a run starts, while the pen moves, and in peace.
SLOW_LOOKS = """async () => {
  const { notePen } = await import("./shell/api.js");
  const { Workspace } = await import("./views/workspace.js");
  const look = { activity: { values: [[], []] } };
  const state = { status: "finished", diagram: { columns: [{}, {}] }, look };
  const [{ signal }, rests, timeout] = [new AbortController(), [], AbortSignal.timeout];
  let now = 0;
  performance.now = () => now;
  AbortSignal.timeout = (ms) => (rests.push(ms), (now += ms), timeout.call(AbortSignal, 0));
  const looks = [
    () => ((now += 1000), (state.status = "running")),
    () => Array.from({ length: 10 }, () => ((now += 100), notePen())),
    () => (now += 1000),
  ];
  const refresh = new Workspace(state, signal).follow([], signal, async () => {
    looks.shift()();
    if (looks.length) refresh();
  });
  await refresh();
  return rests;
}"""


def test_a_message_waits_for_one_slice_however_much_long_work_there_is(visit):
    assert visit("start").evaluate(THREE_AT_ONCE) == "a b c a short b c a b c"


def test_the_worker_answers_all_that_has_come_before_its_next_slice(visit):
    page, taken, arriving = visit("start"), [], ["", "first", "second"]

    def take(route):
        taken.append(route.request.url.rpartition("/")[2])
        if arriving and (name := arriving.pop(0)):
            page.evaluate("(route) => worker.postMessage({ type: 'call', route })", name)
        route.fulfill()

    def serve(path, script):
        page.route(path, lambda route: route.fulfill(body=script, content_type="text/javascript"))

    serve("**/site/python.js", FAKE_PYTHON)
    serve("**/site/store.js", "export const openStore = async () => async () => true;")
    page.route("**/glassnet-site.json", lambda route: route.fulfill(json={}))
    page.route("**/fake/*", take)
    page.evaluate("""() => {
      window.worker = new Worker("site/worker.js", { type: "module" });
      worker.onmessage = ({ data }) => (document.title = data.type);
      worker.postMessage({ type: "open" });
      worker.postMessage({ type: "call", route: "train" });
    }""")
    expect(page).to_have_title("done")
    assert taken == ["train", "slice", "first", "second", "slice"]


def test_closer_looks_skip_the_start_of_a_run_but_follow_a_drawing_and_a_pause(visit):
    page, asked = visit("digits"), []
    choose(page, "Mistakes")
    see(page, "The hardest test digits")
    choose(page, "Slow")
    page.wait_for_timeout(800)  # for the rest after that look to end
    page.evaluate("() => { AbortSignal.timeout = () => new AbortController().signal; }")
    page.on("request", lambda request: asked.append(request.url.rpartition("/")[2]))
    press(page, "Train again")
    see(page, "Training: epoch")
    assert "state" in asked and not {"mistakes", "evidence"} & {*asked}
    with page.expect_request("**/looking/evidence"):
        drag(page, ".pad", RING)
    assert "mistakes" not in asked
    with page.expect_request("**/looking/mistakes"):
        press(page, "Pause")


def test_neither_a_slow_look_at_the_run_before_nor_the_pen_earns_a_long_rest(visit):
    assert visit("start").evaluate(SLOW_LOOKS) == [300, 400, 400, 12_000]
