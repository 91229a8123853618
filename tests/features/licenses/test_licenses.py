"""`licenses`, in an installation and in the standalone build."""

import sys

import pytest

from netscli import settings
from netscli.features.licenses.run import licences
from netscli.features.licenses.spec import LicensesArgs
from netscli.runtime import Call, Runtime


@pytest.mark.slow
def test_licences_cover_what_runs_and_not_what_tests(netscli):
    found = {package["name"].lower(): package for package in netscli("licenses --json").json}
    assert found["netscli"]["license"] == "MIT"
    assert "Permission is hereby granted" in found["netscli"]["text"]
    assert "GNU GENERAL PUBLIC LICENSE" in found["scapy"]["text"]
    assert "pygments" in found  # Needed by rich.
    assert "pytest" not in found


def test_a_standalone_build_lists_only_what_it_carries(tmp_path, monkeypatch):
    for name, needs in {"netscli": ["scapy", "tiny"], "tiny": ["netscli"]}.items():
        (folder := tmp_path / f"{name}-1.dist-info").mkdir()
        lines = [f"Name: {name}", "Version: 1", *(f"Requires-Dist: {need}" for need in needs)]
        (folder / "METADATA").write_text("\n".join(lines))
    (tmp_path / "licenses/python").mkdir(parents=True)
    (tmp_path / "licenses/python/LICENSE.txt").write_text("PSF")
    runtime = Runtime.for_person(settings.load())
    call = Call(runtime.new_run(), runtime)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "path", [str(tmp_path)])
        patch.setattr(sys, "_MEIPASS", str(tmp_path), raising=False)
        found = [(row.name, row.text) for row in licences(LicensesArgs(), call).value]
    assert found == [("netscli", ""), ("tiny", ""), ("python", "PSF")]


@pytest.mark.slow
def test_a_summary_of_the_licences_has_no_texts_in_any_format(netscli):
    rows = netscli("licenses --summary --json").json
    assert {"name": "netscli", "license": "MIT"}.items() <= rows[0].items()
    assert {row["text"] for row in rows} == {""}
