from contextlib import contextmanager

import pytest

from netscli.core.capture import ring
from netscli.core.capture.libpcap_source import LibpcapSource
from tests.core.capture.traffic import start, stop
from tests.core.capture.verdicts import theirs
from tests.network.hosts import raise_interface


@pytest.fixture(autouse=True)
def folder(own_settings, monkeypatch, tmp_path):
    monkeypatch.setenv("NETSCLI_CAPTURE_DIR", str(tmp_path / "captures"))
    return tmp_path / "captures"


@pytest.fixture(params=["ring", pytest.param("libpcap", marks=pytest.mark.slow)])
def either_source(request, monkeypatch):
    """Runs a test again on the source that macOS and Windows use."""
    if request.param == "libpcap":
        monkeypatch.setattr(ring, "RingSource", _through_libpcap)


def _through_libpcap(adapter, bpf_filter, *, program, promiscuous):
    return LibpcapSource(adapter, bpf_filter, promiscuous=promiscuous)


@pytest.fixture
def peer(alone, spare):
    """10.9.0.2, on a cable from the test's own `wire`, 10.9.0.1."""
    peer = spare("peer")
    alone.configure(f"link add wire type veth peer name eth0 netns {peer.name}")
    raise_interface(alone, "wire", "10.9.0.1/24", "fd09::1/64")
    raise_interface(peer, "eth0", "10.9.0.2/24", "fd09::2/64")
    return peer


class Seen:
    def agrees_with_tshark_on(self, *codes):
        assert self.frames.keys() == set(codes)
        assert self.frames == theirs(self.path)


@pytest.fixture
def capturing(tools):
    """Captures on `wire` for the length of a `with`, and analyses the file."""

    @contextmanager
    def capture():
        job, seen = start(tools, "wire", filter=None), Seen()
        yield seen
        seen.path = stop(tools, job)["outputFile"]
        findings = tools.call("analyze_pcap", jobId=job)["findings"]
        seen.frames = {finding["code"]: finding["frames"] for finding in findings}
        seen.text = " ".join(finding["summary"] for finding in findings)

    return capture
