"""One server and one browser serve all these tests. Nothing waits for a time, only for a condition."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from itertools import count
from urllib.parse import urlencode, urlsplit
from urllib.request import urlopen

import pytest
from support import EXHAUSTIVE

PATIENCE_SECONDS = 120
_VISITS = count()
_GO_TO = """async ([hash, own]) => {
    const { state } = await import("./state.js");
    while (own && state.own?.sources["mine.rules"] !== own) await new Promise(done => setTimeout(done, 50));
    document.getElementById("dialog").close();
    scrollTo(0, 0);
    location.hash = hash;
    await new Promise(done => addEventListener("hashchange", done, { once: true }));
}"""


class Workbench:
    """It follows game/mine.rules, which begins as the template."""

    def __init__(self, folder):
        self.path = folder / "game" / "mine.rules"
        self.path.parent.mkdir()
        self.start(0)
        self.template = self.path.read_text()

    def start(self, port):
        command = ["chesslogic", "workbench", "mine.rules", "--port", str(port), "--no-browser", "--create"]
        self.process = subprocess.Popen(
            [sys.executable, "-m", *command], cwd=self.path.parent, stderr=subprocess.PIPE, text=True
        )
        self.address = re.search(r"http://127\.0\.0\.1:\d+/", self.process.stderr.readline())[0]
        self.port = urlsplit(self.address).port

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        assert "Traceback" not in self.process.communicate(timeout=PATIENCE_SECONDS)[1]

    def get(self, route, body=None):
        data = None if body is None else json.dumps(body).encode()
        with urlopen(f"{self.address}api/{route}", data, PATIENCE_SECONDS) as response:
            return json.load(response)

    def until(self, holds):
        deadline, status = time.monotonic() + PATIENCE_SECONDS, self.get("status")
        while not holds(status):
            assert time.monotonic() < deadline, status["error"]
            status |= self.get(f"status?version={status['version']}&wait")

    def write(self, text, path=None):
        """Whole or not at all, as an editor saves."""
        draft = self.path.with_name("draft")
        draft.write_text(text, encoding="utf-8")
        draft.replace(path or self.path)

    def save(self, text):
        """Write good rules, and wait until they are in use."""
        if self.path.read_text(encoding="utf-8") != text:
            self.write(text)
        self.until(lambda s: not s["error"] and s["rules"]["sources"]["mine.rules"] == text)


class Tab:
    def __init__(self, page, workbench, expect):
        self.page, self.address, self.path, self.expect = page, workbench.address, workbench.path, expect

    def __call__(self, selector):
        """What is expected of an element."""
        return self.expect(self.page.locator(selector))

    def load(self, **fields):
        """Each visit has an address of its own, so that the page loads afresh."""
        self.page.goto(f"{self.address}?{next(_VISITS)}#{urlencode(fields)}")
        self("#fen").not_to_have_value("")

    def open(self, **fields):
        """Loading is dear, so a page that is there is given a new address, once it has the last save."""
        if not self.page.url.startswith(self.address):
            return self.load(**fields)
        own = "game" not in fields and self.path.read_text(encoding="utf-8")
        self.page.evaluate(_GO_TO, [urlencode(fields | {"visit": next(_VISITS)}), own])
        return self.settle()

    def square(self, name):
        return self.page.locator(f"#board [data-square={name}]")

    def click(self, squares):
        for name in squares.split():
            self.square(name).click(force=True)

    def drag(self, origin, target):
        """A piece can be dragged only once it is drawn."""
        self(f"#board [data-square={origin}] .piece").to_be_visible()
        self.carry(self.square(origin), self.square(target))
        self.page.mouse.up()

    def carry(self, handle, target):
        """Drag from anywhere, scrolling on the way. The piece is still held."""
        for part in (handle, target):
            part.scroll_into_view_if_needed()
            box = part.bounding_box()
            self.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
            if part is handle:
                self.page.mouse.down()
                self.page.mouse.move(
                    box["x"], box["y"]
                )  # Scrolling alone may bring the target to the pointer.

    def press(self, label):
        self.page.locator(f'button:text-is("{label}"), button[aria-label="{label}"]').click()

    def paste(self, pgn):
        self.press("PGN")
        self.settle()
        self.page.fill("#dialog textarea", pgn)
        self.press("Load this text")

    def exported(self):
        self.press("PGN")
        self.settle()
        text = self.page.input_value("#dialog textarea")
        self.press("Close")
        return " ".join(text.split())

    def enter(self, field, text):
        self.page.fill(field, text)
        self.page.press(field, "Enter")

    def settle(self):
        self("body").to_have_attribute("aria-busy", "false")

    def shows(self, fen):
        self.settle()
        self("#fen").to_have_value(fen)

    def says(self, square, label):
        self.expect(self.square(square)).to_have_attribute("aria-label", label)

    def marked(self, mark, squares):
        self(f"#board .square.{mark}").to_have_count(len(squares.split()))
        for name in squares.split():
            self(f"#board .{mark}[data-square={name}]").to_have_count(1)


@pytest.fixture(scope="session")
def workbench(tmp_path_factory):
    pytest.importorskip("uvicorn")
    served = Workbench(tmp_path_factory.mktemp("workbench"))
    yield served
    served.stop()


@pytest.fixture(scope="package")
def window():
    playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    name = os.environ.get("CHESSLOGIC_BROWSER", "chromium")
    endings = ("-headless-shell", "", "-browser", "-esr")  # The first is the lightest.
    path = next(filter(None, (shutil.which(name + ending) for ending in endings)), None)
    if path is None:
        pytest.skip(f"there is no {name} on PATH")
    playwright.expect.set_options(timeout=1000 * PATIENCE_SECONDS)
    with playwright.sync_playwright() as driver:
        if "firefox" in name:
            browser = driver.firefox.launch(executable_path=path, channel="moz-firefox")
        else:
            unused = ["quic", "sync", "gpu", "back-forward-cache", "smooth-scrolling"]
            browser = driver.chromium.launch(
                executable_path=path, args=[f"--disable-{each}" for each in unused]
            )
        page = browser.new_page(device_scale_factor=0.5, reduced_motion="reduce")  # Less painting.
        page.set_default_timeout(1000 * PATIENCE_SECONDS)
        yield page, playwright.expect
        browser.close()


@pytest.fixture(params=[1280, 400] if EXHAUSTIVE else [None])
def tab(request, window, workbench):
    """Unless the run is exhaustive, it has the one `WIDTH` of the test's module."""
    (page, expect), errors = window, []

    def note(error):
        errors.append(error)

    page.on("pageerror", note)
    page.set_viewport_size({"width": request.param or request.module.WIDTH, "height": 720})
    yield Tab(page, workbench, expect)
    page.remove_listener("pageerror", note)
    assert errors == []
