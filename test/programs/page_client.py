"""The viewer's page in a headless Chromium, used with mouse and keys."""

import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tandem_viewer.browser import FLAGS, find_browser

LAPTOP = {"width": 1280, "height": 720}
# Milliseconds. Only a guard against hanging.
PATIENCE = 240_000
expect.set_options(timeout=PATIENCE)

_STATE = "(await import('/page/state.js')).state"
_PROJECT = """async (point) => {
    const { camera, canvas } = await import('/page/scene/view.js');
    const { x, y } = camera.position.clone().set(...point).project(camera);
    const box = canvas.getBoundingClientRect();
    return [box.left + (x + 1) * box.width / 2, box.top + (1 - y) * box.height / 2];
}"""


def address_of(command):
    command.wait_for("at http://")
    return re.search(r"at (http://\S+)", command.stderr)[1]


@contextmanager
def chromium():
    if (program := find_browser()) is None:
        pytest.skip("there is no Chromium or Chrome on the PATH, or named in TANDEM_BROWSER")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=list(FLAGS))
        try:
            yield browser
        finally:
            browser.close()


class Page:
    """`complaints` are the console's errors and warnings, and requests to any other server."""

    def __init__(self, browser, address, size=LAPTOP):
        self.tab = tab = browser.new_page(viewport=size)
        self.complaints = complaints = []
        own = re.match(r"http://[^/]+/", address)[0]

        def on_console(message):
            is_driver_chatter = "GL Driver Message" in message.text
            if message.type in ("error", "warning") and not is_driver_chatter:
                complaints.append(f"{message.text} at {message.location['url']}")

        def on_request(request):
            if not request.url.startswith((own, "data:", "blob:")):
                complaints.append(request.url)

        tab.set_default_timeout(PATIENCE)
        tab.on("console", on_console)
        tab.on("request", on_request)
        tab.on("pageerror", lambda error: complaints.append(error.stack or str(error)))
        tab.goto(address)

    def ready(self):
        """Once the scene is there, with all its meshes."""
        self.until("state.has_begun")
        self.tab.evaluate(
            "async () => (await import('/page/scene/shapes.js')).allLoaded().then(() => {})"
        )
        self.drawn()
        return self

    def drawn(self):
        for _ in range(2):
            self.tab.evaluate("() => new Promise(requestAnimationFrame)")

    def read(self, expression):
        """Of `state`, which is what the page shows."""
        return self.tab.evaluate(f"async () => {{ const state = {_STATE}; return {expression}; }}")

    def until(self, condition):
        for _ in range(PATIENCE // 100):
            if self.read(f"Boolean({condition})"):
                return
            assert not self.complaints
            self.tab.wait_for_timeout(100)
        raise AssertionError(f"never true: {condition}")

    def press(self, name, role="button"):
        self.tab.get_by_role(role, name=name, exact=True).click()

    def field(self, label):
        return self.tab.get_by_label(label, exact=True).filter(visible=True)

    def choose(self, label, option):
        self.tab.get_by_role("combobox", name=label, exact=True).select_option(option)

    def enter(self, label, text):
        self.field(label).fill(str(text))
        self.field(label).press("Enter")

    def pixel(self, point):
        """Where a point of the world is on the screen."""
        return self.tab.evaluate(_PROJECT, list(point))

    def click(self, point):
        self.tab.mouse.click(*self.pixel(point))

    def drag(self, start, end):
        self.tab.mouse.move(*self.pixel(start))
        self.tab.mouse.down()
        self.tab.mouse.move(*self.pixel(end), steps=3)
        self.tab.mouse.up()

    def key(self, *keys):
        """In the scene."""
        for key in keys:
            self.tab.locator("#view").press(key)

    def pause(self):
        self.press("Pause")
        self.until("state.status.mode === 'paused'")
