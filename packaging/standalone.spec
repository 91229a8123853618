"""PyInstaller's recipe for the standalone build: one folder, without scapy.

netscli and its dependencies import much by name and on first use, which PyInstaller cannot see.
So every module and data file of each is collected, with its metadata and licence files.
"""

import shutil
import subprocess
import sys
import sysconfig
from importlib.metadata import Distribution, packages_distributions
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

UNDER_THE_GPL = ["scapy", "readline", "_gdbm", "_dbm"]
UNUSED = ["pip", "pkg_resources", "setuptools", "distutils", "tkinter", "unittest"]
EXTRAS = ["starlette", "textual", "uvicorn"]  # Even if the building environment has them.
# These stay source files, so that a user can replace them, as their licence requires.
UNDER_THE_LGPL = ["icmplib"]
FOUND_BY_FOLDER = ["netscli.features"]


def python_licence():
    folders = (sysconfig.get_path("stdlib"), sys.base_prefix, "/usr/share/licenses/python3")
    return next(file for folder in folders for file in Path(folder).glob("LICENSE*"))


def system_licences(library):
    """The licence files of the Linux package that a library was copied from, if there is one."""

    def ask(*command):
        return subprocess.run(command, capture_output=True, text=True).stdout.splitlines()

    library = Path(library).resolve()
    if shutil.which("dpkg"):
        owners = ask("dpkg", "--search", f"*/{library.parent.name}/{library.name}")
        files = [Path("/usr/share/doc", line.partition(":")[0], "copyright") for line in owners]
    else:
        files = map(Path, ask("rpm", "--query", "--licensefiles", "--file", library))
    return [file for file in files if file.is_file()]


metadata = {
    Distribution.at(source).name: (source, target)
    for source, target in copy_metadata("netscli", recursive=True)
}
del metadata["scapy"]
packages = [
    package
    for package, owners in packages_distributions().items()
    if package.isidentifier() and package != "__pycache__" and metadata.keys() & owners
]
analysis = Analysis(
    ["frozen_main.py"],
    hiddenimports=[
        module
        for package in packages
        for module in collect_submodules(package, lambda name: not name.endswith(".__main__"))
    ],
    datas=[
        *metadata.values(),
        *(file for package in packages for file in collect_data_files(package)),
        (python_licence(), "licenses/python"),
        # icmplib's LGPL-3.0 is a set of additions to this text, and asks that both be given.
        (Path(SPECPATH, "GPL-3.0.txt"), "licenses/icmplib-gpl-3.0"),
    ],
    excludes=UNDER_THE_GPL + UNUSED + EXTRAS,
    module_collection_mode=dict.fromkeys(UNDER_THE_LGPL, "py")
    | dict.fromkeys(FOUND_BY_FOLDER, "pyz+py"),
)
# direct_url.json holds a path on the machine that built this.
files = [each for each in analysis.datas if Path(each[0]).name != "direct_url.json"]
if sys.platform == "linux" and (shutil.which("dpkg") or shutil.which("rpm")):
    files += [
        (f"licenses/{Path(name).name.partition('.')[0]}/{licence.name}", str(licence), "DATA")
        for name, source, kind in analysis.binaries
        if kind == "BINARY"
        for licence in system_licences(source)
    ]
program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="netscli")
COLLECT(program, analysis.binaries, files, name="netscli")
