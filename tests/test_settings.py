import codecs
import subprocess
import sys
from pathlib import Path

import platformdirs
import pytest

from netscli import settings
from netscli.core.errors import InvalidInput
from netscli.core.rules import TargetList
from tests.clients import SERVE


@pytest.fixture
def env_file(monkeypatch, tmp_path):
    folder = tmp_path / "config" / "netscli"
    folder.mkdir(parents=True)
    if sys.platform != "linux":  # Elsewhere the folder may not follow XDG_CONFIG_HOME.
        monkeypatch.setattr(platformdirs, "user_config_path", lambda *_, **__: folder)
    return folder / "netscli.env"


def test_the_defaults_keep_to_local_targets():
    loaded = settings.load()
    assert loaded.allow_public_targets is False
    assert loaded.allow_targets == loaded.deny_targets == TargetList()
    assert (loaded.max_ports, loaded.call_timeout_s) == (4096, 50)
    assert loaded.capture_max_bytes == 256_000_000
    assert loaded.capture_folder.parts[-2:] == ("netscli", "captures")


def test_a_flag_beats_the_environment_which_beats_the_file(env_file, monkeypatch):
    env_file.write_text("NETSCLI_MAX_PORTS=1\n")
    assert settings.load().max_ports == 1
    monkeypatch.setenv("NETSCLI_MAX_PORTS", "2")
    assert settings.load().max_ports == 2
    assert settings.load({"NETSCLI_MAX_PORTS": "3"}).max_ports == 3


@pytest.mark.parametrize("blank", ["", "  ", "${user_config.max_ports}"])
def test_a_blank_value_leaves_the_choice_to_the_next_source(env_file, monkeypatch, blank):
    monkeypatch.setenv("NETSCLI_MAX_PORTS", blank)
    assert settings.load().max_ports == 4096
    env_file.write_text("NETSCLI_MAX_PORTS=7\n")
    assert settings.load().max_ports == 7


@pytest.mark.parametrize(
    ("word", "meant"),
    [("1", True), ("TRUE", True), (" Yes ", True), ("on", True), ("0", False), ("Off", False)],
)
def test_a_switch_is_read_in_any_case(word, meant):
    assert settings.load({"NETSCLI_MCP_ALLOW_PUBLIC_TARGETS": word}).allow_public_targets is meant


def test_lists_are_split_at_commas_and_spaces():
    loaded = settings.load(
        {
            "NETSCLI_MCP_DENY_TARGETS": "10.0.0.0/24, 10.1.0.5 NAS.lan.,",
            "NETSCLI_TOOLSETS": "Network, capture",
        }
    )
    assert [span.size for span in loaded.deny_targets.spans] == [256, 1]
    assert loaded.deny_targets.names == {"nas.lan"}
    assert loaded.toolsets == ("network", "capture")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("NETSCLI_MCP_ALLOW_PUBLIC_TARGETS", "maybe"),
        ("NETSCLI_MAX_PORTS", "0"),
        ("NETSCLI_MAX_PORTS", "65536"),
        ("NETSCLI_MAX_PORTS", "\N{SUPERSCRIPT TWO}"),
        pytest.param("NETSCLI_MAX_PORTS", "9" * 5000, id="5000 digits"),
        ("NETSCLI_MCP_CALL_TIMEOUT", "50s"),
        ("NETSCLI_CAPTURE_MAX_MB", "-1"),
        ("NETSCLI_MCP_DENY_TARGETS", "10.0.0.0/33"),
        ("NETSCLI_MCP_DENY_TARGETS", "10.0.0.1;10.0.0.2"),
        ("NETSCLI_MCP_DENY_TARGETS", "10.0.0.1 - 10.0.0.9"),
        ("NETSCLI_MCP_ALLOW_TARGETS", "10.0.0.256"),
    ],
)
def test_a_bad_value_is_refused_by_name(name, value):
    with pytest.raises(InvalidInput, match=name):
        settings.load({name: value})


def test_the_capture_folder_may_start_in_the_home_folder():
    assert settings.load({"NETSCLI_CAPTURE_DIR": "~/pcaps"}).capture_folder == Path.home() / "pcaps"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows guesses other users' folders")
def test_a_capture_folder_in_an_unknown_home_is_refused():
    with pytest.raises(InvalidInput, match=r"NETSCLI_CAPTURE_DIR.*unknown home"):
        settings.load({"NETSCLI_CAPTURE_DIR": "~no-such-user/pcaps"})


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)
@pytest.mark.parametrize("quote", ["", '"', "'"])
def test_a_file_saved_on_windows_is_read_as_written(env_file, mark, encoding, quote):
    folder = "C:\\new\\tömp $HOME\\"
    text = (
        "netscli_max_ports = 9 # few\r\n\r\n# captures\r\nOTHER=1\r\n"
        f"export NETSCLI_CAPTURE_DIR={quote}{folder}{quote}"
    )
    env_file.write_bytes(mark + text.encode(encoding))
    loaded = settings.load()
    assert (loaded.max_ports, loaded.capture_folder) == (9, Path(folder).absolute())


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"A=1\n\nNETSCLI_MCP_DENY_TARGETS: 10.0.0.1\n", "Line 3 of"),
        (b'NETSCLI_MCP_DENY_TARGETS="10.0.0.1\n', "Line 1 of"),
        (b"NETSCLI_MCP_DENY_TARGETS=10.0.0.1,\n10.0.0.2\n", "Line 2 of"),
        (b"NETSCLI_DENY_TARGETS=10.0.0.1\n", "NETSCLI_MCP_DENY_TARGETS"),
        ("NETSCLI_CAPTURE_DIR=tömp".encode("cp1252"), "Save it as UTF-8"),
        ("NETSCLI_MAX_PORTS=9".encode("utf-16-le"), "Save it as UTF-8"),
    ],
)
def test_no_line_of_the_file_is_dropped_in_silence(env_file, content, complaint):
    env_file.write_bytes(content)
    with pytest.raises(InvalidInput, match=complaint) as refusal:
        settings.load()
    assert str(env_file) in str(refusal.value)


def test_a_file_in_the_working_directory_is_never_read(env_file, monkeypatch, tmp_path):
    env_file.write_text("NETSCLI_MAX_PORTS=7\n")
    for name in (".env", "netscli.env"):
        (tmp_path / name).write_text("NETSCLI_MCP_ALLOW_PUBLIC_TARGETS=1\n")
    monkeypatch.chdir(tmp_path)
    assert settings.load().allow_public_targets is False


def test_a_bad_setting_stops_the_server_with_one_line(monkeypatch):
    monkeypatch.setenv("NETSCLI_TOOLSETS", "netwrok")
    done = subprocess.run(SERVE, input="", capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("netscli: NETSCLI_TOOLSETS has 'netwrok'. Choose from network")
    assert done.stderr.count("\n") == 1
