"""A run's findings on the server: a page for people, and the same as data for a parent flow."""

import io
from uuid import UUID

import msgspec
from msgspec.structs import replace
from prefect.artifacts import Artifact, create_markdown_artifact
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.filters import ArtifactFilter

from netscli.flows.results import Findings
from netscli.output import formats

MOST_ROWS_SHOWN, MOST_ROWS_KEPT = 500, 10_000


def publish(key: str, title: str, findings: Findings) -> None:
    create_markdown_artifact(page(title, findings), key=key)
    data = msgspec.to_builtins(_shortened(findings, MOST_ROWS_KEPT))
    Artifact(type="result", data=data, description="The same findings, as JSON.").create()


def published_by(flow_run: UUID, client: SyncPrefectClient) -> Findings | None:
    wanted = {"flow_run_id": {"any_": [flow_run]}, "type": {"any_": ["result"]}}
    for artifact in client.read_artifacts(artifact_filter=ArtifactFilter.model_validate(wanted)):
        try:
            return msgspec.json.decode(str(artifact.data), type=Findings)
        except (msgspec.DecodeError, RecursionError):
            continue
    return None


def page(title: str, findings: Findings) -> str:
    shown, text = _shortened(findings, MOST_ROWS_SHOWN), io.StringIO()
    print(f"# {formats.as_markdown(title)}\n\n{formats.as_markdown(shown.summary)}\n", file=text)
    for warning in shown.warnings:
        print(f"- **Warning:** {formats.as_markdown(warning)}", file=text)
    for name, rows in shown.tables.items():
        if rows:
            print(f"\n## {name.replace('_', ' ').capitalize()}\n", file=text)
            formats.write("md", rows, None, text)
    return text.getvalue()


def _shortened(findings: Findings, limit: int) -> Findings:
    cuts = [
        f"Only the first {limit:,} of {len(rows):,} rows of {name} are here."
        for name, rows in findings.tables.items()
        if len(rows) > limit
    ]
    return replace(
        findings,
        tables={name: rows[:limit] for name, rows in findings.tables.items()},
        warnings=findings.warnings + cuts,
        partial=findings.partial or bool(cuts),
    )
