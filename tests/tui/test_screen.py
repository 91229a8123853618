"""The screen under Textual's pilot, on the test network."""

import sqlite3
from contextlib import closing
from threading import Event

import pytest

pytest.importorskip("textual")

from rich.cells import cell_len
from textual import events

import netscli
from netscli import settings
from netscli.inventory import database, places
from netscli.inventory.records import SeenHost
from netscli.inventory.results import SwitchPort
from netscli.inventory.store import Inventory
from tests.tui.driving import in_a_loop, many_hosts, opened, remember

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("sealed")]


def labels():
    return {device.ip: device.label for device in netscli.devices().value if device.label}


@in_a_loop
async def test_it_discovers_and_runs_each_command_on_the_selected_device(lab):
    woken = lab.web.count("udp dport 9 meta pkttype broadcast")
    async with opened((100, 50)) as user:
        await user.settles()
        await user.sees("46 devices ● 46 answered", "Office Printer")
        await user.search("web")
        await user.press("s")
        await user.sees("netscli scan 192.168.50.10", "6379/tcp open redis")
        places.record(settings.load().history_file, {"B8:27:EB:50:00:10": SwitchPort("sw1", "Gi7")})
        await user.press("l", *"q wiki", "enter")
        await user.sees("netscli label B8:27:EB:50:00:10 'q wiki'", "Label q wiki")
        await user.press("enter")
        await user.sees(
            "MAC B8:27:EB:50:00:10", "Switch port sw1 Gi7", "22/tcp ssh OpenSSH", "days left"
        )
        assert labels() == {lab.web.ip: "q wiki"}
        for key, shown in {
            "p": "5 sent, 5 received",
            "t": "Reached 192.168.50.10 in 1 hop",
            "w": "Cause ok",
            "u": "q wiki was already up",
        }.items():
            await user.press(key)
            await user.sees(shown)
        assert woken.reset() > 0


@in_a_loop
async def test_rows_arrive_before_the_discovery_ends_and_esc_stops_it(lab):
    async with opened(targets=["192.168.50.0/24", "10.60.0.0/18"]) as user:
        await user.sees("192.168.50.10", "running")
        await user.press("escape")
        await user.sees("stopped", "warning: Stopped on request")


@in_a_loop
async def test_the_other_tabs_show_their_commands(lab, spare):
    netscli.discover()
    lab.join(spare("newcomer"), 77)
    async with opened() as user:
        await user.settles()
        await user.press("2", "3")
        await user.sees("new 192.168.50.77", "1 change since")
        await user.press("/", *"soon", "enter")
        await user.sees("failed", "error: 'soon' is not a time")
        await user.press("1")
        await user.search("50.77")
        await user.press("enter", "tab", "end")
        await user.sees("new 192.168.50.77")
        await user.press("m")
        await user.sees("Lately", "target 192.168.50.77 0%")
        await user.press("5")
        await user.sees("lan0:", "ICMP with 192.168.50.77")
        await user.press("escape", "4", "escape")
        await user.sees("stopped", "Median")
        await user.press("2")
        await user.sees("found.", "gateway ok")


@in_a_loop
async def test_with_no_network_it_lists_the_known_devices_and_says_why(alone):
    remember(many_hosts(3))
    async with opened() as user:
        await user.sees("3 devices", "10.9.0.3", "error: No usable interface")
        await user.press("enter")
        await user.sees("MAC 00:80:77:00:00:01", "0 answered failed")
        await user.press("5")
        await user.sees("failed", "error: No usable interface")


@in_a_loop
async def test_with_the_history_off_it_shows_what_answers(lab, monkeypatch):
    monkeypatch.setenv("NETSCLI_HISTORY", "0")
    async with opened() as user:
        await user.sees("46 answered", "Office Printer", "NETSCLI_HISTORY is off")
        await user.press("enter")
        await user.sees("it is not in the history")
    assert not settings.load().history_file.exists()


@in_a_loop
async def test_with_the_history_locked_it_shows_what_answers(lab, monkeypatch):
    monkeypatch.setattr(database, "BUSY_TIMEOUT_S", 0.1)
    remember(many_hosts(3))
    with closing(sqlite3.connect(settings.load().history_file)) as other_program:
        other_program.execute("BEGIN EXCLUSIVE")
        async with opened() as user:
            await user.sees("46 answered", "Office Printer", "is locked by another program")


@pytest.mark.parametrize(
    "name",
    ["[bold]x[/] [@click=app.quit]y[/", "\x1b[2J\x9b\u202e\n", "打印机" * 30, "מדפסת e\u0301" * 9],
)
@in_a_loop
async def test_a_hostile_name_stays_text(name):
    remember([])
    remember([SeenHost(ip="10.9.0.1", mac="00:80:77:00:00:01", hostname=name, vendor=name)])
    netscli.label("10.9.0.1", name, notes=name)
    shown = "".join(char if char.isprintable() else "." for char in name.strip())[:6]
    async with opened(discover=False) as user:
        await user.settles()
        for keys in ([], ["enter"], ["l"], ["escape", "u"], ["3", "/", *"all", "enter"]):
            await user.press(*keys)
            await user.sees(shown)
            strips = user.app.screen._compositor.render_strips()
            assert all(strip.text.isprintable() for strip in strips)
            assert {cell_len(strip.text) for strip in strips} == {80}
            assert not any(
                "@click" in part.style.meta for strip in strips for part in strip if part.style
            )


@in_a_loop
async def test_keys_that_come_at_once_take_effect_in_order():
    remember(many_hosts(30))
    async with opened(discover=False) as user:
        await user.settles()
        typed = ["slash", *"q", "backspace", *"10.9.0.23", "enter", "l", *"quay", "enter"]
        for key in typed:
            user.app.post_message(events.Key(key, key if len(key) == 1 else None))
        await user.sees("Label quay")
        assert labels() == {"10.9.0.23": "quay"}


@in_a_loop
async def test_the_mouse_selects_sorts_opens_and_presses_keys():
    remember(many_hosts(30))
    async with opened(discover=False) as user:
        await user.settles()
        await user.click("10.9.0.4 ")
        await user.click("ADDRESS")
        await user.sees("ADDRESS▼")
        assert user.selected == "10.9.0.4"
        await user.click("10.9.0.6 ", times=2)
        await user.sees("MAC 00:80:77:00:00:06")
        await user.click("Changes")
        await user.sees("netscli changes")
        await user.click("quit")
        await user.until(lambda: user.app.return_code == 0)


@in_a_loop
async def test_wake_and_label_leave_a_device_that_is_out_of_view_alone():
    remember(many_hosts(100))
    async with opened(discover=False) as user:
        await user.settles()
        for key in "ul":
            user.app.devices_page.table.scroll_to(y=50, animate=False)
            await user.sees("10.9.0.60")
            await user.press(key)
            await user.sees("10.9.0.1 ")
            assert "netscli wake" not in user.text
            assert "Label for" not in user.text


@in_a_loop
async def test_a_device_with_no_mac_is_not_woken_by_its_address():
    remember([SeenHost(ip="10.9.0.1")])
    async with opened(discover=False) as user:
        await user.settles()
        await user.press("u")
        await user.sees("error: Its MAC is not known")


@in_a_loop
async def test_every_key_is_shown_at_80_by_24_in_every_theme():
    remember(many_hosts(30))
    async with opened(discover=False) as user:
        await user.settles()
        await user.press("enter")
        for theme in ("dark", "light", "terminal"):
            await user.press("d")
            assert user.app.theme == theme
            await user.sees("enter open w why", "u wake up / search", "esc back d theme q quit")
            await user.until(lambda: user.app.screen.get_style_at(79, 2).reverse)  # The scroll bar.


@in_a_loop
async def test_a_tab_that_was_hidden_as_the_theme_changed_looks_as_if_opened_in_it():
    async def colours_after(*keys, theme):
        async with opened(discover=False, theme=theme) as user:
            await user.press(*keys)
            await user.sees("Press / and type what to watch")
            await user.pilot.pause()
            return [user.app.screen.get_style_at(12, y) for y in range(20)]

    def colours(styles):
        return [(style.color, style.bgcolor) for style in styles]

    changed = await colours_after("4", "1", "d", "4", theme="dark")
    assert colours(changed) == colours(await colours_after("4", theme="light"))


@in_a_loop
async def test_changes_read_for_one_device_are_not_shown_for_the_next(monkeypatch):
    remember(many_hosts(1))
    remember(many_hosts(3))
    may_read, asked, read = Event(), [], Inventory.changes

    def slow_read(*args, device, **more):
        asked.append(device.ip)
        may_read.wait()
        return read(*args, device=device, **more)

    monkeypatch.setattr(Inventory, "changes", slow_read)
    async with opened((80, 50), discover=False) as user:
        await user.settles()
        await user.press("enter", "down", "down")
        may_read.set()
        await user.sees("MAC 00:80:77:00:00:03", "new 10.9.0.3")
        assert asked == ["10.9.0.1", "10.9.0.3"]


@in_a_loop
async def test_the_keys_give_their_lines_back_when_the_terminal_widens():
    async with opened((20, 24), discover=False) as user:
        await user.settles()
        await user.pilot.resize_terminal(80, 24)
        await user.until(lambda: "enter open" in user.lines[-2] and "q quit" in user.lines[-1])


@in_a_loop
async def test_esc_is_shown_only_when_it_does_something():
    remember(many_hosts(3))
    async with opened(discover=False) as user:
        await user.settles()
        await user.sees("r discover d theme")
        await user.search("host")
        await user.sees("r discover esc clear")
        await user.press("3")
        await user.sees("done", "r run again d theme")


@in_a_loop
async def test_esc_and_a_letter_in_quick_succession_are_both_obeyed():
    remember(many_hosts(3))
    async with opened(discover=False) as user:
        await user.settles()
        await user.press("/", "x", "alt+shift+o")
        await user.sees("ADDRESS▼", "10.9.0.3")
        await user.press("l", "alt+q")
        await user.until(lambda: user.app.return_code == 0)


@in_a_loop
async def test_a_long_message_can_be_read_by_keyboard():
    remember(many_hosts(3))
    async with opened((40, 24), targets=["!" * 200]) as user:
        await user.settles()
        await user.sees("error:", "tab more")
        await user.press("tab", "end")
        await user.until(lambda: "error:" not in user.text)
        await user.press("enter", "down")
        await user.sees("MAC 00:80:77:00:00:02")


@in_a_loop
async def test_a_title_is_quoted_for_a_shell():
    async with opened(discover=False) as user:
        await user.press("3", "/", *"a;b c", "enter")
        await user.sees("netscli changes --since 'a;b c'")
