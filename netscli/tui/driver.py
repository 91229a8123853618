"""Textual's driver for Unix terminals, made to report a bare Esc as soon as ESCDELAY is over."""

import os
import time
from codecs import getincrementaldecoder
from select import select

from textual._xterm_parser import XTermParser
from textual.constants import ESCAPE_DELAY
from textual.drivers.linux_driver import LinuxDriver

IDLE_WAIT_S = 0.1


class UnixDriver(LinuxDriver):
    def run_input_thread(self) -> None:
        """Textual's own looks at the time only after 100 ms of silence, whatever ESCDELAY is."""
        parser, decoder = XTermParser(), getincrementaldecoder("utf-8")("replace")
        wait_s = IDLE_WAIT_S
        while not self.exit_event.is_set():
            text = ""
            if select([self.fileno], [], [], wait_s)[0]:
                text = decoder.decode(os.read(self.fileno, 4096))
            for message in parser.feed(text) if text else parser.tick():
                self.process_message(message)
            # A sequence that is cut after more than its Esc is no key yet, and gets the full wait.
            wait_s = min(ESCAPE_DELAY, IDLE_WAIT_S) if text.endswith("\x1b") else IDLE_WAIT_S
        time.sleep(IDLE_WAIT_S)  # So that mouse reports on their way are flushed, not typed.
