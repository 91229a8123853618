"""A tab of Chromium and a tab of Firefox, with the same methods. Keys and clicks are real ones."""

import json
import subprocess
import time
from base64 import b64decode
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

from tests.features.report.samples import chromium
from tests.network.hosts import require

WIDE = 1280, 800
# As WebDriver spells them.
KEYS = {"Tab": "\ue004", "Enter": "\ue006", "Escape": "\ue00c", "End": "\ue010"}
FIREFOX_PREFERENCES = {
    "app.normandy.enabled": False,
    "app.shield.optoutstudies.enabled": False,
    "nimbus.rollouts.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "toolkit.telemetry.enabled": False,
    "toolkit.telemetry.unified": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "browser.download.folderList": 2,  # The one in browser.download.dir.
    "browser.download.alwaysOpenPanel": False,
}


class BrowserTab:
    """`noise` gathers every error, dialog and word in the console."""

    def __init__(self, folder):
        self.folder, self.noise, self._numbers = folder, [], count()

    def open(self, page, fragment=""):
        path = self.folder / f"report-{next(self._numbers)}.html"
        path.write_text(page, encoding="utf-8")
        self.goto(path.as_uri() + fragment)
        self.settle()
        return self

    def settle(self):
        """Waits three frames, in which rows that came into view are filled in."""
        frames = "for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame)"
        self.run(f"(async () => {{ {frames} }})()")

    def of(self, selector, expression):
        """The expression's value for each element that matches, which it knows as `it`."""
        return self.run(
            f"[...document.querySelectorAll({json.dumps(selector)})].map(it => {expression})"
        )

    def click(self, selector):
        self.of(selector, "it.scrollIntoView({block: 'nearest'})")
        self.settle()
        [box] = self.of(selector, "it.getClientRects()[0].toJSON()")
        self.click_at(round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2))
        self.settle()

    def in_view(self, selector):
        """Whether the element is what a click on its middle would reach."""
        middle = "document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2)"
        reached = f"(box => it.contains({middle}))(it.getBoundingClientRect())"
        return self.of(selector, reached) == [True]

    def printed(self):
        """The text of each sheet."""
        require("pdftotext")
        read = subprocess.run(
            ["pdftotext", "-layout", "-", "-"], input=self.pdf(), capture_output=True, check=True
        )
        return read.stdout.decode().split("\f")[:-1]


class ChromiumTab(BrowserTab):
    def __init__(self, folder, page):
        super().__init__(folder)
        self._page, self.goto, self.run, self.reload = page, page.goto, page.evaluate, page.reload
        self.click_at, self.screenshot = page.mouse.click, page.screenshot
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda heard: self.noise.append(heard))

    def press(self, *keys):
        for key in keys:
            self._page.keyboard.press(key)

    def resize(self, width, height):
        self._page.set_viewport_size({"width": width, "height": height})

    def pdf(self):
        margin = dict.fromkeys(("top", "right", "bottom", "left"), "1cm")
        return self._page.pdf(format="A4", margin=margin)

    def download(self, selector):
        with self._page.expect_download() as started:
            self.click(selector)
        return started.value.path().read_bytes()


class FirefoxTab(BrowserTab):
    """Playwright drives only its own build of Firefox, so this speaks WebDriver BiDi."""

    def __init__(self, folder, socket):
        super().__init__(folder)
        self._socket = socket
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log", "browsingContext.userPromptOpened"])
        self._context = self._send("browsingContext.create", type="tab")["context"]

    def _send(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(timeout=120)))["type"] == "event":
            self.noise.append(message["params"])
        assert message["type"] == "success", message
        return message["result"]

    def _ask(self, command, **params):
        return self._send(f"browsingContext.{command}", context=self._context, **params)

    def _act(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self._send("input.performActions", context=self._context, actions=[source])

    def goto(self, url):
        self._ask("navigate", url=url, wait="complete")

    def reload(self):
        self._ask("reload", wait="complete")

    def run(self, expression):
        answer = self._send(
            "script.evaluate",
            expression=f"(async () => JSON.stringify(await ({expression}) ?? null))()",
            target={"context": self._context},
            awaitPromise=True,
        )
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def press(self, *keys):
        moves = ((move, KEYS.get(key, key)) for key in keys for move in ("keyDown", "keyUp"))
        self._act("key", [{"type": move, "value": key} for move, key in moves])

    def click_at(self, x, y):
        click = [{"type": move, "button": 0} for move in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", "x": x, "y": y}, *click])

    def resize(self, width, height):
        self._ask("setViewport", viewport={"width": width, "height": height})

    def screenshot(self):
        return b64decode(self._ask("captureScreenshot")["data"])

    def pdf(self):
        return b64decode(self._ask("print", page={"width": 21, "height": 29.7})["data"])

    def download(self, selector):
        self.click(selector)
        for _ in range(1200):
            for path in self.folder.glob("*.csv"):
                if saved := path.read_bytes():  # It is empty until the download is whole.
                    path.unlink()
                    return saved
            time.sleep(0.05)
        raise AssertionError("Firefox saved no file.")


@contextmanager
def chromium_tab(folder):
    with chromium() as browser:
        yield ChromiumTab(folder, browser.new_page())


@contextmanager
def firefox_tab(folder):
    require("firefox-esr")
    preferences = FIREFOX_PREFERENCES | {"browser.download.dir": str(folder)}
    (profile := folder / "profile").mkdir()
    (profile / "user.js").write_text(
        "".join(
            f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences.items()
        )
    )
    command = ["firefox-esr", "--headless", "--profile", profile, "--remote-debugging-port=0"]
    environment = {"HOME": str(folder), "PATH": "/usr/bin:/bin", "MOZ_CRASHREPORTER_DISABLE": "1"}
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as firefox:
        try:
            address = next(line.split()[-1] for line in firefox.stderr if "BiDi listening" in line)
            with connect(f"{address}/session", max_size=None, proxy=None) as socket:
                yield FirefoxTab(folder, socket)
        finally:
            firefox.terminate()


TABS = {"chromium": chromium_tab, "firefox": firefox_tab}
