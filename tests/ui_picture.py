"""`python -m tests.ui_picture` redraws the picture of `netscli ui` from real scans.

Given a folder, it also saves every screen there as a PNG, in each theme, for a look at a change.
"""

import asyncio
import os
import re
import sys
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from tests import terminal
from tests.features.report.samples import chromium
from tests.network import daemons, seal
from tests.network.hosts import Host
from tests.network.lab import SUBNET, Lab
from tests.tui.driving import opened

PICTURE = Path(__file__).parent.parent / "docs/images/ui.png"


def svg_of(user):
    """The stock template fetches a font."""
    svg = user.app.export_screenshot(title="netscli ui")
    return re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL)


async def for_the_readme():
    async with opened((110, 34), theme="dark") as user:
        await user.settles()
        await user.press(*["down"] * 2, "enter")
        await user.sees("port_opened")
        return svg_of(user)


async def every_screen(theme, size):
    tour = {
        "devices": ([], "answered"),
        "device": (["down", "down", "enter"], "Kind"),
        "why": (["w"], "Cause"),
        "ping": (["p"], "loss"),
        "trace": (["t"], "HOP"),
        "scan": (["s"], "ports:"),
        "wake": (["u"], "already up"),
        "label": (["l", *"Wiki"], "Wiki"),
        "search": (["escape", "escape", "/", *"printer"], "1 of"),
        "check": (["escape", "2"], "found."),
        "changes": (["3"], "since"),
        "monitor": (["4"], "▁▁▁▁"),
        "top": (["5"], "Conversation"),
    }
    async with opened(size, theme=theme) as user:
        await user.settles()
        for name, (keys, awaited) in tour.items():
            await user.press(*keys)
            await user.sees(awaited)
            await user.pilot.pause(0.1)
            yield f"{theme}-{size[0]}-{name}.png", svg_of(user)


async def draw(folder):
    pictures = {PICTURE: await for_the_readme()}
    for look in (("dark", (80, 24)), ("light", (80, 24)), ("dark", (180, 40))) if folder else ():
        pictures |= {Path(folder, name): svg async for name, svg in every_screen(*look)}
    return pictures


seal.enter()
with ExitStack() as cleanup:
    history = Path(cleanup.enter_context(TemporaryDirectory()), "history.sqlite")
    os.environ.update(NETSCLI_HISTORY="1", NETSCLI_HISTORY_FILE=str(history))
    lab = cleanup.enter_context(closing(Lab()))
    camera, newcomer = (cleanup.enter_context(closing(Host(name))) for name in ("camera", "new"))
    lab.join(camera, 50, "00:40:8C:50:00:50")
    sweep = f"sweep {SUBNET} -p 22,53,80,443,6379,8443,9100"
    terminal.run(sweep)
    terminal.run("label 192.168.50.50 'Door camera'")
    lab.join(newcomer, 77, "DC:A6:32:50:00:77")
    camera.configure("link set eth0 down")
    daemons.nginx(lab.web, title="Staging", ports=(8443,))
    terminal.run(sweep)

    drawn = asyncio.run(draw(sys.argv[1] if sys.argv[1:] else None))
    with chromium() as browser:
        tab = browser.new_page(viewport={"width": 1200, "height": 900})
        for path, picture in drawn.items():
            tab.set_content(picture)
            tab.locator("svg").screenshot(path=path, omit_background=True)
print(f"{PICTURE}: {PICTURE.stat().st_size:,} bytes")
