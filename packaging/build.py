#!/usr/bin/env python3
"""Builds what a release holds. It needs Python 3.11 or later and, for all but the wheel, npm."""

import argparse
import json
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from functools import cached_property
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VERSION = re.findall(r'__version__ = "(.+)"', (ROOT / "netscli/__init__.py").read_text("utf-8"))[0]
# As Node names them, since the launcher finds its build by these.
ARCH = {"x86_64": "x64", "amd64": "x64", "aarch64": "arm64"}.get(
    platform.machine().lower(), platform.machine().lower()
)
PLATFORM = f"{sys.platform}-{ARCH}"
ROUTES = ("wheel", "mcpb", "standalone", "npm", "npm-any")


class Build:
    """Each route returns the files that it made. What several routes need is made once."""

    def __init__(self, work: Path, out: Path, glibc: str | None) -> None:
        self.work, self.out, self.glibc = work, out, glibc

    def wheel(self) -> list[Path]:
        return [Path(shutil.copy(self._wheel, self.out))]

    def mcpb(self) -> list[Path]:
        return [self._bundle(ROOT, f"netscli-{VERSION}.mcpb")]

    def standalone(self) -> list[Path]:
        name = f"netscli-{VERSION}-{PLATFORM}"
        kind = "zip" if sys.platform == "win32" else "gztar"
        archive = shutil.make_archive(str(self.out / name), kind, self._frozen.parent, "netscli")
        bundle = self.work / "bundle"
        shutil.copytree(self._frozen, bundle / "server")
        self._run(self._python, ROOT / "packaging/manifest.py", bundle)
        return [Path(archive), self._bundle(bundle, f"{name}.mcpb")]

    def npm(self) -> list[Path]:
        name = f"netscli-standalone-{PLATFORM}"
        launcher = self.work / PLATFORM
        inner = launcher / "node_modules" / name
        shutil.copytree(self._frozen, inner / "build")  # Links become files: npm would drop them.
        package = {"name": name, "version": VERSION, "private": True}
        _write_json(inner / "package.json", package | {"os": [sys.platform], "cpu": [ARCH]})
        # Anyone can publish under a name that we have not. So the package travels inside the
        # launcher, and is asked for by path: a version range would send a client to the registry.
        return self._launcher(
            launcher,
            optionalDependencies={name: f"file:node_modules/{name}"},
            bundleDependencies=[name],
        )

    def npm_any(self) -> list[Path]:
        return self._launcher(self.work / "any")

    @cached_property
    def _python(self) -> Path:
        self._run(sys.executable, "-m", "venv", "venv")
        return self.work / "venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

    @cached_property
    def _wheel(self) -> Path:
        self._pip("wheel", "--no-deps", "--wheel-dir", "wheel", ROOT)
        (wheel,) = self.work.glob("wheel/*.whl")
        return wheel

    @cached_property
    def _frozen(self) -> Path:
        self._pip("install", "--prefer-binary", "--no-compile", self._wheel, "pyinstaller>=6,<7")
        recipe = ROOT / "packaging/standalone.spec"
        self._run(self._python, "-m", "PyInstaller", "--log-level=ERROR", recipe)
        self._pip("uninstall", "--yes", "scapy")  # So the manifest lists what the build can do.
        folder = self.work / "dist/netscli"
        shutil.copy(ROOT / "LICENSE", folder)
        if sys.platform == "linux":
            self._check_glibc(folder)
        return folder

    def _check_glibc(self, folder: Path) -> None:
        binaries = [folder / "netscli", *folder.rglob("*.so"), *folder.rglob("*.so.*[0-9]")]
        headers = subprocess.check_output(["objdump", "--private-headers", *binaries], text=True)
        floor = max(re.findall(r"\bGLIBC_([\d.]+)", headers), key=_numbers)
        print(f"The standalone build needs glibc {floor} or later.", file=sys.stderr)
        if self.glibc and _numbers(floor) > _numbers(self.glibc):
            sys.exit(f"That is later than {self.glibc}. Build on a system with that glibc.")

    def _launcher(self, folder: Path, **fields: object) -> list[Path]:
        skip = shutil.ignore_patterns("wheel", "node_modules")
        shutil.copytree(ROOT / "npm", folder, ignore=skip, dirs_exist_ok=True)
        shutil.copytree(self._wheel.parent, folder / "wheel")
        shutil.copy(ROOT / "LICENSE", folder)
        package = json.loads((folder / "package.json").read_bytes())
        del package["scripts"]  # `prepack` would build the wheel again.
        _write_json(folder / "package.json", package | {"version": VERSION} | fields)
        self._run("npm", "pack", "--loglevel=error", folder)
        name = f"{package['name']}-{VERSION}"
        packed = self.out / f"{name}-{folder.name}.tgz"
        shutil.move(self.work / f"{name}.tgz", packed)
        return [packed]

    def _bundle(self, folder: Path, name: str) -> Path:
        """`mcpb pack` validates the manifest too."""
        mcpb = ("npx", "--yes", "--loglevel=error", "--package=@anthropic-ai/mcpb@2", "mcpb")
        self._run(*mcpb, "pack", folder, self.out / name)
        return self.out / name

    def _pip(self, *arguments: str | Path) -> None:
        self._run(self._python, "-m", "pip", "--disable-pip-version-check", *arguments)

    def _run(self, program: str | Path, *arguments: str | Path) -> None:
        if not (found := shutil.which(program)):
            sys.exit(f"This build needs {program}, which is not on the PATH.")
        done = subprocess.run(
            [found, *arguments], cwd=self.work, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        if done.returncode:
            output = done.stdout.decode(errors="replace")
            sys.exit(f"{output}\nFailed: {' '.join(map(str, done.args))}")


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]


def _write_json(path: Path, content: object) -> None:
    path.write_text(json.dumps(content, indent=2) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("routes", nargs="+", choices=ROUTES)
    parser.add_argument("--out", type=Path, default=ROOT / "dist", help="default: dist/")
    parser.add_argument("--glibc", help="fail if the standalone build needs a later one")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="netscli-build-") as work:
        build = Build(Path(work), options.out.resolve(), options.glibc)
        for route in dict.fromkeys(options.routes):
            print(f"Building: {route}", file=sys.stderr)
            print(*getattr(build, route.replace("-", "_"))(), sep="\n", flush=True)


if __name__ == "__main__":
    main()
