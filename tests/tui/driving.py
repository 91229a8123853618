"""The screen, driven by Textual's pilot or in tmux."""

import asyncio
import os
import shlex
import subprocess
import time
from contextlib import asynccontextmanager, contextmanager
from functools import wraps

from netscli import settings
from netscli.inventory import database, recorder, spans
from netscli.inventory.records import Observation, Period, SeenHost
from netscli.runtime import Call, Runtime
from netscli.tui.app import NetscliApp
from netscli.tui.spec import UiArgs
from tests.inventory.stories import tcp
from tests.network.hosts import require
from tests.terminal import NETSCLI

PATIENCE_S = 30


def in_a_loop(test):
    @wraps(test)
    def run(*args, **fixtures):
        asyncio.run(test(*args, **fixtures))

    return run


def remember(hosts, subnet="10.9.0.0/16", path=None):
    """Records a scan that saw these hosts, a day ago."""
    first, last = subnet.replace(".0.0/16", ".0.0"), subnet.replace(".0.0/16", ".255.255")
    whole, then = [spans.between(first, last)], time.time() - 86_400
    scan = Observation(name=subnet, subnets=whole, seen=list(hosts), searched=whole)
    with database.writing(path or settings.load().history_file) as db:
        recorder.write(db, [scan], Period(then, then + 1))


def many_hosts(count):
    for number in range(1, count + 1):
        high, low = divmod(number, 256)
        yield SeenHost(
            ip=f"10.9.{high}.{low}",
            mac=f"00:80:77:00:{high:02X}:{low:02X}",
            hostname=f"host-{number * 7919 % count}.office.test",
            vendor=f"Maker {number % 37}",
            kind=("printer", "camera", "iot", None)[number % 4],
            ports=[tcp([22, 443], *(22, 443)[: number % 3])],
        )


class User:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        """With line breaks and runs of spaces as one space."""
        return " ".join(" ".join(self.lines).split())

    @property
    def selected(self):
        device = self.app.devices_page.devices.selected
        return device and device.ip

    async def press(self, *keys):
        await self.pilot.press(*keys)

    async def search(self, text):
        await self.press("/", *text, "enter")

    async def click(self, text, **how):
        await self.until(lambda: any(text in line for line in self.lines))
        y = next(y for y, line in enumerate(self.lines) if text in line)
        await self.pilot.click(offset=(self.lines[y].index(text), y), **how)

    async def sees(self, *texts):
        await self.until(lambda: all(text in self.text for text in texts))

    async def settles(self):
        """Until the discovery, if any, has ended and the history has been read."""
        await self.until(lambda: not self.app.devices_page.sources.is_running)
        await self.pilot.pause()

    async def until(self, holds):
        deadline = time.monotonic() + PATIENCE_S
        while not holds():
            assert time.monotonic() < deadline, "\n".join(self.lines)
            await asyncio.sleep(0.02)


@asynccontextmanager
async def opened(size=(80, 24), **args):
    runtime = Runtime.for_person(settings.load())
    app = NetscliApp(UiArgs(**args), Call(runtime.new_run(), runtime))
    try:
        async with app.run_test(size=size) as pilot:
            yield User(app, pilot)
            app.exit()  # Or the pilot takes the widgets away while the timer still polls them.
    finally:
        app.runner.close()


class Tmux:
    def __init__(self, socket):
        self._socket = str(socket)

    def __call__(self, *words):
        command = ["tmux", "-u", "-f", os.devnull, "-S", self._socket, *words]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    def sees(self, text):
        deadline = time.monotonic() + PATIENCE_S
        while text not in (shown := self("capture-pane", "-p")):
            assert time.monotonic() < deadline, shown
            time.sleep(0.05)
        return shown


@contextmanager
def in_tmux(folder, line="ui", prefix=()):
    """Afterwards, the shell prints the status, and whether the terminal's modes are as before."""
    require("tmux")
    command = shlex.join([*prefix, *NETSCLI, *shlex.split(line)])
    script = f'modes=$(stty -g); {command}; status=$?; [ "$modes" = "$(stty -g)" ] && sane=sane; '
    tmux = Tmux(folder / "tmux")
    ending = 'echo "status $status $sane"; sleep 60'
    tmux("new-session", "-d", "-x", "80", "-y", "24", "sh", "-c", script + ending)
    try:
        yield tmux
    finally:
        tmux("kill-server")
