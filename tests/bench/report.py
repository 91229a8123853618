"""`python -m tests.bench.report`: how soon the report answers a key, in Chromium and Firefox.

Each figure is the browser's own, from the key or the click to the frame that shows its effect.
Browsers round it to 8 ms, and report nothing under 16 ms.
"""

import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tests.features.report import browsers, samples
from tests.network import seal

TARGET_MS = {1500: 50, 10_000: 100}
SEARCHES = ("computer", "10.0.3.17", "443 cisco", "10.0.4.0/23", "00-11-32")
FLOOR_MS = 16
OBSERVE = f"""void new PerformanceObserver((list) => window.durations.push(
    ...list.getEntries().filter((entry) => entry.interactionId).map((entry) => entry.duration)
)).observe({{type: "event", durationThreshold: {FLOOR_MS}}}, window.durations = [])"""


def timed_ms(tab, action, argument):
    tab.run("void (durations = [])")
    action(argument)
    tab.settle()
    time.sleep(0.1)
    return max(tab.run("durations"), default=FLOOR_MS)


def measure(tab):
    tab.run(OBSERVE)
    taken = {"type": [timed_ms(tab, tab.press, "/")], "clear": [], "sort": []}
    for search in SEARCHES:
        taken["type"] += [timed_ms(tab, tab.press, key) for key in search]
        assert tab.of("#matches", "it.textContent")[0].endswith(f"“{search}”")
        taken["clear"].append(timed_ms(tab, tab.press, "Escape"))
    for column in range(1, 9):
        heading = f"#device-table thead th:nth-child({column}) button"
        taken["sort"] += [timed_ms(tab, tab.click, heading) for _ in ("up", "down")]
    return taken


if __name__ == "__main__":
    seal.enter()
    pages = {devices: samples.page_of(*samples.campus(devices)) for devices in TARGET_MS}
    print("         devices     file    open   median / slowest ms: type, clear, sort   target")
    for name, start in browsers.TABS.items():
        with TemporaryDirectory() as folder, start(Path(folder)) as tab:
            tab.resize(*browsers.WIDE)
            for devices, page in pages.items():
                began = time.monotonic()
                tab.open(page)
                opened_s = time.monotonic() - began
                taken = "".join(
                    f"{median(ms):8.0f} /{max(ms):4.0f}" for ms in measure(tab).values()
                )
                print(
                    f"{name:9}{devices:7,}{len(page) / 1e6:6.1f} MB{opened_s:6.1f} s"
                    f"{taken}{TARGET_MS[devices]:7} ms",
                    flush=True,
                )
