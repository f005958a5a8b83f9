"""A short pass through the static site in Firefox or WebKitGTK, which Playwright cannot drive.

Usage: python benchmarks/other_browsers.py SITE firefox
       xvfb-run python benchmarks/other_browsers.py SITE webkit
It needs selenium, and firefox-esr with geckodriver, or webkit2gtk-driver.
"""

import base64
import shutil
import sys
import time
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait
from static_site import gzipping_host

EXAMPLES = Path(__file__).parents[1] / "examples"
PATIENCE_SECONDS = 900
DROP = """
const [area, name, encoded] = arguments;
const dataTransfer = new DataTransfer();
dataTransfer.items.add(new File([Uint8Array.from(atob(encoded), (c) => c.charCodeAt())], name));
area.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
"""


def new_driver(browser: str) -> webdriver.Remote:
    if browser == "webkit":
        options = webdriver.WebKitGTKOptions()
        return webdriver.WebKitGTK(
            options, webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"))
        )
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
    options.add_argument("-headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver")))


def short_pass(driver: webdriver.Remote, host) -> None:
    started = time.perf_counter()

    def find(selector, by="css selector"):
        return WebDriverWait(driver, PATIENCE_SECONDS, 0.5).until(
            lambda _: driver.find_element(by, selector)
        )

    def see(text):
        find(f"//main//*[contains(normalize-space(), '{text}')]", "xpath")
        assert not find(".error-banner").text
        print(f"{time.perf_counter() - started:5.1f} s  {text}", flush=True)

    def click(selector, by="css selector"):
        element = find(selector, by)  # WebKit's driver does not wait for a smooth scroll
        scroll = "arguments[0].scrollIntoView({ block: 'center', behavior: 'instant' })"
        driver.execute_script(scroll, element)
        element.click()

    def press(text):
        path = f"//*[self::button or self::label or self::a][normalize-space() = '{text}']"
        click(path, "xpath")

    def answers(text):
        find(f"//*[@aria-label = 'Answer']//strong[. = '{text}']", "xpath")
        print(f"{time.perf_counter() - started:5.1f} s  answers {text}", flush=True)

    def drop(area, name, content):
        driver.execute_script(DROP, find(area), name, base64.b64encode(content).decode())

    driver.get(f"{host.address}#digits")
    answers("7")
    pen = ActionChains(driver).move_to_element_with_offset(find(".pad"), 4, -70).click_and_hold()
    pen.move_by_offset(-4, 70).move_by_offset(-4, 70).release().perform()
    answers("1")
    drop(".pad", "seven.pbm", b"P1 5 7 00000 01110 00010 00010 00100 00100 00000\n")
    answers("7")
    epochs = find("//label[contains(., 'Epochs')]//input", "xpath")
    epochs.send_keys(Keys.END, Keys.BACKSPACE, Keys.ENTER)
    see("Untrained")
    press("Full speed")
    press("Train")
    see("Finished at epoch 4 of 4")
    print(f"         accuracy {find('.score').text}")

    driver.execute_async_script("navigator.serviceWorker.ready.then(() => arguments[0]())")
    host.shutdown()
    host.server_close()
    driver.execute_script("document.body.replaceChildren()")  # so that only the new page is seen
    driver.execute_script("location.reload()")  # WebDriver's own would bypass the service worker
    print("         reloaded, with the host gone")
    see("Finished at epoch 4 of 4")
    for page, text in [("Counter", "patterns pass"), ("Playground", "Untrained")]:
        press(page)
        see(text)
    press("My data")
    drop(".drop-zone", "bikes.csv", (EXAMPLES / "bikes.csv").read_bytes())
    see("advert_id")
    press("Piet")
    see("verified")
    press("micro:bit")
    find("[aria-label='output-0 shows 0']")
    find("[aria-label='A on input-0']").click()
    find("[aria-label='output-0 shows 1']")
    see("output 0.9")

    press("Words")
    press("Names")
    see("letters, in a list")
    press("Use a ready-made one")
    press("Write")
    find(".chance")

    for page in ("Sentences", "Sound"):
        press(page)
        find(f".{page.lower()}-page .class")
        press("Try the sample")
        find(".example")
        press("Learn from these")
        see("Finished at")
        print(f"         {page}: {find('.held-out').text[:40]}")

    press("Camera")
    press("Pretend camera")
    for number, thing in enumerate(["apple", "banana"], 1):
        press(thing)
        row = f".class:nth-child({number})"
        for count in range(1, 5):
            click(f"{row} .shutter:not(.capturing)")
            find(f"{row} .take:nth-child({count})")
    press("Learn from these")
    answers("class 2")
    press("apple")
    answers("class 1")

    press("Gestures")
    find(".gestures-page .class")
    press("Try the sample")
    see("12 recordings")
    click(".example > button")
    see("11 recordings")
    first, address = driver.current_window_handle, driver.current_url
    driver.switch_to.new_window("window")
    second = driver.current_window_handle
    driver.execute_script("location.href = arguments[0]", address)
    driver.switch_to.window(first)
    find("main.stopped")
    print("         a second window took the project")
    driver.switch_to.window(second)
    see("11 recordings")
    click("[aria-label='Undo']")
    see("12 recordings")
    press("Learn from these")
    press("Full speed")
    see("Finished at")


def main() -> None:
    folder, browser = sys.argv[1:]
    with gzipping_host(Path(folder)) as host, new_driver(browser) as driver:
        print(driver.name, driver.capabilities["browserVersion"])
        driver.set_window_size(1366, 900)
        driver.set_script_timeout(PATIENCE_SECONDS)
        short_pass(driver, host)


if __name__ == "__main__":
    main()
