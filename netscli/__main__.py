"""The program's entry point."""

import gc
import os
import sys

from netscli import __version__


def main() -> None:
    if sys.argv[1:] in (["--version"], ["-V"]):  # The parser knows it too, but is slow to load.
        try:
            os.write(1, f"netscli {__version__}{os.linesep}".encode())
            return
        except OSError:  # The command line tells a reader that has left from a failure.
            pass
    gc.set_threshold(50_000)  # Importing makes many objects and no garbage.
    from netscli.cli import main as cli

    cli.main()


if __name__ == "__main__":
    main()
