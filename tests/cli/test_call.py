import json
import socket

import pytest

from tests import terminal
from tests.network.hosts import wait_until


def test_a_tool_gives_its_whole_value(lab, netscli):
    arguments = {"host": "web", "ports": "1000-2000", "include_closed": "true"}
    assert len(netscli("call scan_ports --args", json.dumps(arguments)).json) == 1001


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_arguments_may_be_a_file_as_windows_saves_it_or_a_pipe(lab, netscli, tmp_path, encoding):
    saved = '{\r\n"host": "nas", "ports": [22]}\r\n'.encode(encoding)
    (tmp_path / "a.json").write_bytes(saved)
    for source, typed in ((f"@{tmp_path}/a.json", None), ("-", saved)):
        assert netscli("call scan_ports --args", source, typed=typed).json[0]["open"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("call netbox_get_objects", "is not listed. The tools are discover_network"),
        ("call ping_host --args {host:nas}", "must be a JSON object"),
        ("call ping_host --args []", "must be a JSON object"),
        ("call ping_host", "needs host"),
    ],
)
def test_a_bad_call_names_the_cause(netscli, line, cause):
    assert cause in netscli(line, status=1).err


def test_a_job_is_waited_for(lab):
    arguments = {"interface": "lan0", "filter": "udp dst port 4445", "maxPackets": 2}
    process = terminal.start("call start_pcap_capture --args", json.dumps(arguments))
    with socket.socket(type=socket.SOCK_DGRAM) as sock:

        def has_ended():
            sock.sendto(b"hello", (lab.web.ip, 4445))
            return process.poll() is not None

        wait_until(has_ended, "the capture")
    job = terminal.finish(process).json
    assert (job["status"], len(job["result"]["packets"])) == ("completed", 2)
