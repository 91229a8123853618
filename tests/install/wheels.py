"""Resolves the dependencies for each desktop, as a plain install would and from wheels alone.

`python -m tests.install.wheels UV` prints the differences, given the path of uv.
"""

import subprocess
import sys
import tempfile
import tomllib
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from typing import NamedTuple

from tests.install import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
PYTHONS = [name.rpartition(" ")[2] for name in PROJECT["classifiers"] if "Python :: 3." in name]
INTEL_MAC = "x86_64-apple-darwin"
PLATFORMS = (INTEL_MAC, "aarch64-apple-darwin", "x86_64-pc-windows-msvc")
# These are published only as source. They are pure Python, and only extras need them.
PURE_SOURCES = ("ncclient", "pyeapi", "snmp")


class Desktop(NamedTuple):
    platform: str
    python: str
    extras: str

    def __str__(self):
        return "-".join(self)

    @property
    def requirements(self):
        """Given pyproject.toml itself, uv would build its metadata for each answer."""
        extras = PROJECT["optional-dependencies"]
        names = extras.keys() - {"all", "dev"} if self.extras == "all" else ()
        return PROJECT["dependencies"] + [line for name in sorted(names) for line in extras[name]]

    @property
    def from_source(self):
        """What docs/install.md says has no wheel."""
        return list(PURE_SOURCES) if self.extras == "all" else []


DESKTOPS = [Desktop(*choice) for choice in product(PLATFORMS, PYTHONS, ("core", "all"))]


def resolve_all(uv, folder):
    """Saves each answer, or uv's reason for having none, for `resolved` to read."""
    folder.mkdir()

    def resolve(desktop):
        command = [uv, "pip", "compile", "-", "--python", sys.executable]
        command += ["--python-platform", desktop.platform, "--python-version", desktop.python]
        command += ["--quiet", "--no-header", "--no-annotate"]
        wanted = "\n".join(desktop.requirements).encode()
        only_wheels = [
            "--only-binary=:all:",
            *(f"--no-binary={name}" for name in desktop.from_source),
        ]
        for kind, flags in {"plain": [], "wheels": only_wheels}.items():
            done = subprocess.run(
                [*command, *flags], input=wanted, capture_output=True, timeout=600
            )
            answer = done.stderr if done.returncode else done.stdout
            (folder / f"{desktop}.{kind}").write_bytes(answer)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(resolve, DESKTOPS))


def resolved(folder, desktop, kind):
    return (folder / f"{desktop}.{kind}").read_text(encoding="utf-8").splitlines()


def pure_sources(folder):
    """Each pinned version of PURE_SOURCES that some desktop gets."""
    pins = {pin for desktop in DESKTOPS for pin in resolved(folder, desktop, "plain")}
    return sorted(pin for pin in pins if pin.partition("==")[0] in PURE_SOURCES)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        resolve_all(sys.argv[1], answers := Path(temporary, "resolved"))
        for desktop in DESKTOPS:
            plain, wheels = (resolved(answers, desktop, kind) for kind in ("plain", "wheels"))
            changed = [pin for pin in wheels if pin not in plain or "==" not in pin]
            print(f"{desktop}:", *changed or [f"the same {len(plain)} versions"])
