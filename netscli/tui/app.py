"""The screen: its tabs, and the actions that keys and clicks name."""

import asyncio
import re
from typing import get_args

from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.screen import Screen

from netscli.runtime import Call
from netscli.tui import keys
from netscli.tui.devices_tab import DevicesPage
from netscli.tui.keys import Key
from netscli.tui.spec import ThemeName, UiArgs
from netscli.tui.tabs import ChangesPage, CheckPage, MonitorPage, Page, TopPage
from netscli.tui.themes import DARK_COLOURS, LIGHT_COLOURS, THEMES
from netscli.tui.widgets import KEY_STYLE, Bar, Field, KeyBar, Pager, clickable
from netscli.tui.work import Runner

POLL_S = 0.05
# A terminal sends the same bytes for Esc and a letter in quick succession.
ALT_LETTER = re.compile(r"alt\+(?P<shift>shift\+)?(?P<letter>[a-z])")


class BlankScreen(Screen[None]):
    BLANK = True


class NetscliApp(App[None]):
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = None
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (160, "wide")]

    def __init__(self, args: UiArgs, call: Call) -> None:
        self._has_colour = call.runtime.settings.colour is not False
        super().__init__(ansi_color=None if self._has_colour else True)
        self.animation_level = "none"
        self.ansi_theme_dark, self.ansi_theme_light = DARK_COLOURS, LIGHT_COLOURS
        for theme in THEMES:
            self.register_theme(theme)
        self.theme = args.theme if self._has_colour else "terminal"
        self.runner = runner = Runner(call, on_end=lambda: self.call_later(self._poll))
        self.devices_page = DevicesPage(runner, args)
        self.monitor_page = MonitorPage(runner, self._selected_address)
        self.pages: list[Page] = [
            self.devices_page,
            CheckPage(runner, args.interface),
            ChangesPage(runner),
            self.monitor_page,
            TopPage(runner, args.interface),
        ]
        self.page = self.pages[0]
        self._in_old_theme: set[Page] = set()
        self._args, self._call = args, call
        self._tab_bar, self._key_bar = Bar(id="tabs"), KeyBar()

    def get_default_screen(self) -> Screen[None]:
        return BlankScreen()

    def compose(self) -> ComposeResult:
        yield self._tab_bar
        yield from self.pages
        yield self._key_bar

    def on_mount(self) -> None:
        self.devices_page.sources.read_history()
        if self._args.discover:
            self.devices_page.run()
        self.action_show_tab(0)
        self.set_interval(POLL_S, self._poll)

    def refresh_css(self, animate: bool = True) -> None:
        """For a new theme. Most widgets are in hidden tabs, which are restyled when shown."""
        self.stylesheet.set_variables(self.get_css_variables())
        self.stylesheet.reparse()
        self._in_old_theme = set(self.pages) - {self.page}
        self.stylesheet.update_nodes(
            node
            for node in self.walk_children(with_self=True)
            if self._in_old_theme.isdisjoint(node.ancestors_with_self)
        )

    def _poll(self) -> None:
        if self._call.run.stopped:  # By a signal.
            self.exit()
        for page in self.pages:
            page.poll()
        self._show_bars()

    def _selected_address(self) -> str | None:
        device = self.devices_page.devices.selected
        return device.ip if device else None

    # Keys and clicks

    @property
    def _in_table(self) -> bool:
        return self.page is self.devices_page and not isinstance(self.focused, Pager)

    def _keys(self) -> list[Key]:
        """Those that work now."""
        if isinstance(self.focused, Field):
            return keys.TYPING + (keys.ARROWS if self.focused is self.devices_page.field else [])
        page = self.page
        escape = Key("escape", "stop", page.escape_does)
        if not isinstance(page, DevicesPage):
            return [*keys.ON_A_COMMAND, escape, *keys.EVERYWHERE]
        beside = "panel" if page.panel.display else "more" if page.beside_table else ""
        switch = Key("tab shift+tab", "switch_focus", beside if self._in_table else "table")
        return [*keys.ON_DEVICES, switch, escape, *keys.EVERYWHERE]

    async def on_event(self, event: events.Event) -> None:
        """Each key has taken effect before the next is read, however fast they come.

        Left to Textual's queues, the keys of a search could be taken for commands, and a command
        could overtake the search that was to choose its device.
        """
        if not isinstance(event, events.Key | events.Paste) or event.is_forwarded:
            await super().on_event(event)
            return
        self.app_focus = True  # Which gives a field its focus back, after another window had it.
        pressed = event.key if isinstance(event, events.Key) else None
        if pressed and (with_alt := ALT_LETTER.fullmatch(pressed)):
            letter = with_alt["letter"].upper() if with_alt["shift"] else with_alt["letter"]
            await self.on_event(events.Key("escape", None))
            await self.on_event(events.Key(letter, letter))
            return
        if key := next((key for key in self._keys() if pressed in key.names.split()), None):
            await self.run_action(key.action)
        else:
            await super().on_event(event)
            if isinstance(field := self.focused, Field):
                typed = asyncio.Event()
                if field.call_later(typed.set):
                    await typed.wait()
                self.devices_page.search()
        self._show_bars()

    async def on_click(self, event: events.Click) -> None:
        if action := event.style.meta.get("action"):
            await self.run_action(action)
        self._show_bars()

    def _show_bars(self) -> None:
        tabs = Text()
        for number, page in enumerate(self.pages):
            name = f" {page.heading}{'…' if page.is_busy else ' '}"
            if page is self.page:
                tab = Text.assemble((f" {number + 1}{name}", "bold reverse"))
            else:
                tab = Text.assemble((f" {number + 1}", KEY_STYLE), name)
            tabs.append(clickable(tab, f"show_tab({number})")).append(" ")
        self._tab_bar.show(tabs, Text("netscli", "dim"))
        self._key_bar.show([key for key in self._keys() if key.description])

    # Actions of every tab

    def action_show_tab(self, number: int) -> None:
        self._reveal(self.pages[number])
        self.page.enter()

    def action_next_tab(self, step: int) -> None:
        self.action_show_tab((self.pages.index(self.page) + step) % len(self.pages))

    def _reveal(self, chosen: Page) -> None:
        self.page = chosen
        if chosen in self._in_old_theme:
            self._in_old_theme.remove(chosen)
            self.stylesheet.update(chosen)
        for page in self.pages:
            page.display = page is chosen
        self.screen.set_focus(chosen.body)

    def action_type(self) -> None:
        self.screen.set_focus(self.page.field)
        self.page.field.select_all()

    def action_submit(self) -> None:
        if isinstance(field := self.focused, Field):
            self.screen.set_focus(self.page.body)
            self.page.submit(field)

    def action_abandon(self) -> None:
        if isinstance(field := self.focused, Field):
            self.screen.set_focus(self.page.body)
            self.page.abandon(field)

    def action_run(self) -> None:
        self.page.run()

    def action_stop(self) -> None:
        self.page.stop()

    def action_switch_focus(self) -> None:
        page = self.devices_page
        self.screen.set_focus((page.beside_table if self._in_table else None) or page.table)

    def action_move(self, lines: int) -> None:
        if self._in_table:
            self.devices_page.move(lines)
        elif isinstance(pager := self.focused, Pager):
            pager.scroll_to(y=pager.scroll_y + lines, animate=False)

    def action_turn(self, pages: int) -> None:
        scrolled = self.focused if isinstance(self.focused, Pager) else self.page.body
        self.action_move(pages * max(1, scrolled.size.height - 1))

    def action_next_theme(self) -> None:
        if self._has_colour:
            names = get_args(ThemeName)
            self.theme = names[(names.index(self.theme) + 1) % len(names)]

    # Actions of the device table

    def action_select(self, number: int, opens: bool) -> None:
        self.devices_page.select(number)
        if opens:
            self.devices_page.open()

    def action_open(self) -> None:
        self.devices_page.open()

    def action_sort_by(self, heading: str) -> None:
        self.devices_page.sort_by(heading)

    def action_sort_by_next(self) -> None:
        self.devices_page.sort_by_next()

    def action_reverse(self) -> None:
        self.devices_page.sort_by(self.devices_page.devices.sorted_by)

    def action_probe(self, command: str) -> None:
        self.devices_page.probe(command)

    def action_label(self) -> None:
        self.devices_page.ask_for_label()

    def action_wake(self) -> None:
        self.devices_page.wake()

    def action_monitor(self) -> None:
        if address := self._selected_address():
            self.monitor_page.field.value = address
            self._reveal(self.monitor_page)
            self.monitor_page.run()
