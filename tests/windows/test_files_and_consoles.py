"""Paths, code pages, pipes and shells on Windows."""

import json
import re

from tests.windows.wine import PATIENCE_S, windows_path

AWKWARD = "Zoë's 网络 scans (2)"


def test_the_history_lives_in_the_users_folder_and_shows_a_change(device, lab, spare, windows_on):
    windows, server = windows_on(device), lab.join(spare("server"), 61)
    scan = f"scan {server.ip} -p 8000 --no-identify"
    windows.netscli(scan)
    server.listen(8000)
    windows.netscli(scan)
    newest = windows.netscli("changes --json").json["changes"][0]
    assert (newest["kind"], newest["ip"]) == ("port_opened", server.ip)
    assert list((windows.prefix / "drive_c/users").glob("*/AppData/Local/**/history.sqlite"))


def test_paths_may_have_spaces_and_any_letters(lab, windows, netscli, tmp_path):
    (folder := tmp_path / AWKWARD).mkdir()
    history, report = folder / "für später.sqlite", folder / "отчёт 1.html"
    # As Notepad and PowerShell 5 write them.
    settings = f"NETSCLI_HISTORY_FILE={windows_path(history)}\r\n"
    (folder / "my settings.env").write_bytes(settings.encode("utf-8-sig"))
    (folder / "цели.txt").write_bytes(f"{lab.web.ip}\r\n".encode("utf-16"))
    options = ("--env-file", "my settings.env")
    windows.netscli("scan -p 22 --targets-file цели.txt", *options, cwd=folder)
    windows.netscli("label", lab.web.ip, "Küche 厨房", *options, cwd=folder)
    windows.netscli("report --output", windows_path(report), *options, cwd=folder)
    assert "Küche 厨房" in report.read_text()
    (device,) = netscli("devices --json", NETSCLI_HISTORY_FILE=str(history)).json
    assert (device["ip"], device["label"]) == (lab.web.ip, "Küche 厨房")


def test_a_pipe_gets_utf_8_under_a_legacy_code_page(windows, device):
    assert windows.printed("import sys; print(sys.stdout.encoding)") == "cp1252"
    page = "<title>Küche 厨房</title>".encode()
    head = b"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n\r\n"
    device.serve_tcp(80, lambda client: client.recv(4096) and client.sendall(head + page))
    assert "Küche 厨房" in windows.netscli("scan -p 80", device.ip).out
    (port,) = windows.netscli("scan -p 80 --json", device.ip).json
    assert port["http"]["title"] == "Küche 厨房"


def test_a_console_with_a_legacy_code_page_shows_every_letter(lab, windows):
    windows.netscli("scan -p 22 --no-identify", lab.web.ip)
    windows.netscli("label", lab.web.ip, "Küche Кухня")
    assert "Küche Кухня" in windows.on_console("devices", lab.web.ip, code_page=437)


def test_a_reader_that_leaves_early_is_no_error(windows):
    with windows.start("licenses") as process:
        process.stdout.read(10)
        process.stdout.close()
        assert (process.stderr.read(), process.wait(PATIENCE_S)) == (b"", 0)


def test_the_install_commands_of_doctor_can_be_pasted_into_cmd(windows):
    checks = windows.netscli("doctor --json").json["deps"]
    (fix,) = (check["fix"] for check in checks if check["name"] == "extra: devices")
    assert "napalm" in fix
    assert not set("<>") & set(re.sub(r'"[^"]*"', "", fix))


def test_the_entry_for_a_client_names_this_python(windows):
    entry = json.loads(windows.netscli("config claude-desktop").out)["mcpServers"]["netscli"]
    assert entry["command"].endswith("python.exe")
    assert entry["args"][-1] == "serve"
