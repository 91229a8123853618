"""Root works in a user's home, as it does under sudo."""

import os
import sys

import pytest

from netscli import settings
from netscli.core.system.ownership import give_to_user, make_folder
from netscli.features.facts import store
from netscli.inventory import database

USER, ROOT = (1234, 4321), (0, 0)

pytestmark = [
    pytest.mark.real_root,
    pytest.mark.skipif(sys.platform == "win32", reason="Windows has no sudo"),
]


@pytest.fixture
def home(sealed, tmp_path, monkeypatch):
    (folder := tmp_path / "home").mkdir()
    try:
        os.chown(folder, *USER)
    except OSError:
        pytest.skip("needs real root: a user namespace has only one user")
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("SUDO_UID", str(USER[0]))
    monkeypatch.setenv("SUDO_GID", str(USER[1]))
    monkeypatch.delenv("XDG_DATA_HOME")
    return folder


def owner(path):
    return path.lstat().st_uid, path.lstat().st_gid


@pytest.mark.slow
@pytest.mark.parametrize("sudo_uid", [str(USER[0]), "", "0"], ids=["sudo", "su -m", "sudo sudo"])
def test_all_that_root_creates_in_a_home_is_the_users(home, netscli, monkeypatch, sudo_uid):
    monkeypatch.setenv("SUDO_UID", sudo_uid)
    netscli("scan 127.0.0.1 -p 9")
    netscli(f"report -o {home}/network.html")
    store.save({}, settings.load().facts_folder)
    with database.writing(settings.load().history_file) as db:
        db.execute("DELETE FROM devices")
        owners = {path.name: owner(path) for path in home.rglob("*")}
    assert {".local", "history.sqlite-journal", "network.html", "facts"} <= owners.keys()
    assert set(owners.values()) == {USER}


@pytest.mark.parametrize(("mode", "expected"), [(0o755, ROOT), (0o1777, USER)])
def test_in_roots_folder_it_depends_on_whether_the_user_may_write(home, tmp_path, mode, expected):
    (folder := tmp_path / "roots").mkdir()
    folder.chmod(mode)
    make_folder(folder / "a" / "b")
    assert owner(folder / "a") == owner(folder / "a" / "b") == expected
    assert owner(folder) == ROOT


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_link_gives_away_no_file_of_roots(home, tmp_path, link):
    (private := tmp_path / "private").touch()
    link(private, home / "link")
    give_to_user(home / "link")
    assert owner(private) == ROOT


@pytest.mark.slow
def test_a_capture_and_the_folders_that_scapy_makes_are_the_users(home, netscli, monkeypatch):
    for name in ("XDG_CONFIG_HOME", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name)
    netscli("pcap -i lo --duration 1 --filter icmp --output", str(home / "taken.pcap"))
    made = [home / name for name in ("taken.pcap", ".config", ".cache", ".cache/scapy")]
    assert {(path.stat().st_uid, path.stat().st_gid) for path in made} == {USER}
