"""Our pages in Chromium, inside the official host bridge, which talks to a real server."""

import subprocess

from tests.mcp.official_clients import INSTALLED, NODE, require_installed

CAPABILITIES = {"serverTools": {}, "updateModelContext": {"text": {}}}


def host_script():
    require_installed("ext-apps")
    command = [NODE, INSTALLED / "node_modules/.bin/esbuild", INSTALLED / "host.js", "--bundle"]
    return subprocess.check_output(command, encoding="utf-8", timeout=60)


class ShownPage:
    """`app` finds elements in the page. `faults` has its errors, and any request that it made."""

    def __init__(self, browser, script, server, tool, *, width=760, **options):
        self.tab = browser.new_page(viewport={"width": width, "height": 800})
        self.tab.set_default_timeout(30_000)
        self.tab.goto(f"{server.root}/healthz")  # For the server's own origin.
        self.tab.set_content('<!DOCTYPE html><body style="margin: 0">')
        self.tab.add_script_tag(content=script)
        self.faults = []
        self.tab.on("pageerror", lambda error: self.faults.append(error.message))
        self.tab.on("request", self._note_request)
        plan = {"tool": tool, "context": {"theme": "light"}, "capabilities": CAPABILITIES}
        self.tab.evaluate("openPage", plan | options)
        self.app = self.tab.frame_locator("iframe")

    def _note_request(self, request):
        if request.frame.parent_frame:
            self.faults.append(request.url)

    def call(self, **arguments):
        return self.tab.evaluate("(args) => host.call(args)", arguments)

    def send(self, method, params):
        """Through one of the bridge's own methods."""
        self.tab.evaluate("([method, params]) => host.bridge[method](params)", [method, params])

    def press(self, label, *, row=None):
        within = self.app.locator(f'tr:has(th > span:text-is("{row}"))') if row else self.app
        within.get_by_role("button", name=label, exact=True).click()

    def fits(self):
        """Whether nothing makes the page scroll sideways."""
        return self.app.locator("html").evaluate("(root) => root.scrollWidth <= root.clientWidth")

    def close(self):
        self.tab.close()
