import codecs
import subprocess
import sys
from pathlib import Path

import platformdirs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from netscli import settings
from netscli.core.address_rules import TargetList
from netscli.core.errors import InvalidInput
from netscli.settings.integrations import read_integrations
from netscli.settings.mistakes import is_misspelling
from netscli.settings.serving import read_serving
from netscli.settings.values import Values
from tests.clients import SERVE

DENY = "NETSCLI_MCP_DENY_TARGETS"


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


def test_secrets_come_from_every_source_even_if_they_are_invalid(env_file, monkeypatch):
    env_file.write_text("NETBOX_TOKEN=saved\nNETOPS_USERNAME=operator\nNETOPS_PASSWORD=\n")
    monkeypatch.setenv("NETBOX_TOKEN", "has a space")
    assert sorted(Values().secrets()) == ["has a space", "saved"]


def test_every_setting_that_is_read_as_a_secret_is_among_the_secrets(monkeypatch):
    names = []
    monkeypatch.setattr(Values, "password", lambda _, name: names.append(name))
    url = "http://127.0.0.1:9"
    flags = {"NETBOX_URL": url, "NAUTOBOT_URL": url, "MCP_TRANSPORT": "http"}
    values = Values(
        flags | dict.fromkeys(["NETBOX_TOKEN", "NAUTOBOT_TOKEN", "NETOPS_USERNAME"], "x")
    )
    read_integrations(values)
    read_serving(values)
    assert {"MCP_AUTH_TOKEN", "NETOPS_PASSWORD"} < set(names)
    assert set(Values({name: name for name in names}).secrets()) == set(names)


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
    assert done.stderr.startswith("netscli: NETSCLI_TOOLSETS has 'netwrok'. Choose from default")
    assert done.stderr.count("\n") == 1


@pytest.mark.parametrize(
    "text",
    [
        f'$env:{DENY}="10.0.0.9"',
        f'$Env:{DENY} = "10.0.0.9"',
        f'${{env:{DENY}}}="10.0.0.9"',
        f"${DENY}=10.0.0.9",
        f"set {DENY}=10.0.0.9",
        f'set "{DENY}=10.0.0.9"',
        f"setx {DENY} 10.0.0.9",
        f"declare -x {DENY}=10.0.0.9",
        f"Environment={DENY}=10.0.0.9",
        f"- {DENY}=10.0.0.9",
        f'"{DENY}"=10.0.0.9',
        f"{DENY}+=10.0.0.9",
        f"{DENY}:=10.0.0.9",
        f"\u200b{DENY}=10.0.0.9",
        f"{DENY}\N{FULLWIDTH EQUALS SIGN}10.0.0.9",
        f"export A=1 {DENY}=10.0.0.9",
        f"A=1;{DENY}=10.0.0.9",
        f'A="open\n{DENY}=10.0.0.9\nB=shut"',
        f"{DENY}=10.0.0.9\n{DENY}=10.0.0.10",
        f"{DENY}=10.0.0.9\n{DENY.lower()}=",
        f"{DENY}=\u201c10.0.0.9\u201d",
        f"{DENY}=\u2018nas.lan\u2019",
        f"{DENY}=\xab10.0.0.9\xbb",
        f"{DENY}=nas\N{IDEOGRAPHIC COMMA}printer",
        f"{DENY}=${{user_config.deny}},10.0.0.9",
        f"{DENY}=$OTHER,10.0.0.9",
        f"{DENY}=10.0.0.1 to 10.0.0.20",
        f"{DENY}=10.0.0.0 255.255.255.0",
        f"{DENY}=10.0.0.0 0.0.0.255",
        f"{DENY}=10.0.0.x",
        f"{DENY}=10.0.0.1O",
        "NETCSLI_MCP_DENY_TARGETS=10.0.0.9",
        "NETSCLI-MCP-DENY-TARGETS=10.0.0.9",
        "MCP_DENY_TARGETS=10.0.0.9",
    ],
)
def test_a_deny_rule_that_would_not_hold_stops_the_start(env_file, text):
    env_file.write_text(text, encoding="utf-8")
    with pytest.raises(InvalidInput):
        settings.load()


@pytest.mark.parametrize(
    "text",
    [
        f"{DENY}=10.0.0.9\n{DENY}=10.0.0.9",
        f"{DENY}=\n{DENY}=10.0.0.9",
        f"A=1\n\ufeff{DENY}=10.0.0.9",
        f"# The till\N{LINE SEPARATOR}{DENY}=10.0.0.9",
        f"other.program-key=1\nNETSCLI_MAX_PORTS=1\nNETSCLI_MAX_PORTS=2\n{DENY}=10.0.0.9",
        f"{DENY}=büro.lan 10.0.0.9.nip.test 10.0.0.9 # Not {DENY}=10.0.0.10",
    ],
)
def test_a_deny_rule_that_is_plain_holds(env_file, text):
    env_file.write_text(text, encoding="utf-8")
    assert [span.label for span in settings.load().deny_targets.spans] == ["10.0.0.9"]


def test_the_environment_adds_to_the_files_deny_list(env_file, monkeypatch):
    env_file.write_text(f"{DENY}=till.lan")
    monkeypatch.setenv(DENY, "nas.lan")
    assert settings.load().deny_targets.names == {"till.lan", "nas.lan"}


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("NETSCLI_MCP_DENY_TARGET", DENY),
        ("NETSCLI_DENY_TARGETS", DENY),
        ("NETSCLI_MCP_BLOCKLIST", DENY),
        ("NETSCLI_ENVFILE", "NETSCLI_ENV_FILE"),
        ("NETSCLI_TOOLSET", "NETSCLI_TOOLSETS"),
        ("NETBOX_READONLY", "NETBOX_READ_ONLY"),
    ],
)
def test_a_misspelt_restriction_in_the_environment_stops_the_start(monkeypatch, written, meant):
    monkeypatch.setenv(written, "1")
    netbox = {"NETBOX_URL": "http://netbox.test", "NETBOX_TOKEN": "x"}
    with pytest.raises(InvalidInput, match=f"environment sets '{written}'.*{meant}"):
        settings.read(values := Values(netbox)), read_integrations(values)


def test_other_programs_variables_are_left_alone(monkeypatch):
    for name in ("NETSCLI", "NETSCLI_SERVICE_HOST", "NETSCLI_PORT", "PROXY_DENY_TARGETS"):
        monkeypatch.setenv(name, "10.0.0.9")
    assert settings.load().deny_targets == TargetList()


@given(st.integers(0, len(DENY)), st.integers(0, 2), st.text("ABCXYZ_- ", max_size=2))
def test_any_small_slip_in_the_deny_lists_name_is_noticed(at, dropped, added):
    written = DENY[:at] + added + DENY[at + dropped :]
    assert is_misspelling(written, DENY) == (written != DENY)


def test_a_file_that_was_saved_but_cannot_be_found_stops_the_start(env_file):
    env_file.with_suffix(".env.txt").write_text(f"{DENY}=10.0.0.9")
    with pytest.raises(InvalidInput, match="Rename it"):
        settings.load()
    env_file.symlink_to("on-a-disk-that-is-not-mounted")
    with pytest.raises(InvalidInput, match="Cannot read"):
        settings.load()


@pytest.mark.parametrize(
    ("line", "value", "is_warned"),
    [
        ("NETOPS_PASSWORD=hunter2 #rest", "hunter2", True),
        ("NETOPS_PASSWORD=hunter2 # rest", "hunter2", True),
        ("NETOPS_PASSWORD= #hunter2", None, True),
        ("NETSCLI_CAPTURE_DIR=/srv/rack # 2", "/srv/rack", True),
        (f"{DENY}=10.0.0.1 #10.0.0.2", "10.0.0.1", True),
        ("NETOPS_PASSWORD=hunter2#rest", "hunter2#rest", False),
        ("NETOPS_PASSWORD='hunter2 #rest' # mine", "hunter2 #rest", False),
        ("NETSCLI_MAX_PORTS=9 # few", "9", False),
        ("ANOTHER_PROGRAMS_PASSWORD=hunter2 #rest", "hunter2", False),
    ],
)
def test_a_value_that_a_comment_may_have_cut_short_gets_a_warning(env_file, line, value, is_warned):
    env_file.write_text(f"# Settings\n{line}\n")
    values, name = Values(), line.partition("=")[0]
    assert values.text(name) == value
    assert len(values.warnings) == is_warned
    for warning in values.warnings:
        assert "Line 2" in warning and name in warning and "hunter2" not in warning


def test_curly_quotes_never_become_part_of_a_password(tmp_path):
    path = tmp_path / "netscli.env"
    path.write_text("NETOPS_PASSWORD=\u201csecret\u201d\n", encoding="utf-8")
    with pytest.raises(InvalidInput, match=r"Line 1 of .* has curly quotes"):
        Values(env_file=path)
