// The page of monitor_network.

const MOST_SPIKES = 20;

function percentiles(series) {
  const rows = series
    .filter(({ kind }) => kind !== "link") // It has no round trip.
    .map(({ name, sent, lost, p50_ms, p95_ms, max_ms }) => [
      foreign(name),
      `${lost} of ${sent}`,
      ...[p50_ms, p95_ms, max_ms].map(milliseconds),
    ]);
  const headings = ["Probed", "Lost", "Median", "95% within", "Slowest"];
  return element("details", element("summary", "Percentiles"), list(headings, rows));
}

// A list that was cut for the model has its true length in the envelope.
function latencySpikes(spikes, { more = [] }) {
  const total = more.find(({ path }) => path.endsWith("latency_spikes"))?.total ?? spikes.length;
  const rows = spikes
    .slice(0, MOST_SPIKES)
    .map(({ start, target, summary }) => [start.slice(0, 19).replace("T", " "), foreign(target), foreign(summary)]);
  const label = counted(total, "latency spike") + (total > rows.length ? `, the first ${rows.length}` : "");
  return total > 0 && element("details", element("summary", label), list(["Began (UTC)", "Target", "Detail"], rows));
}

mountFrame({
  doing: ({ targets }) => `Watching ${[targets ?? "the network"].flat().join(", ")}…`,
  async draw(answer, { args, title, content }) {
    const { summary, series, latency_spikes } = answer.value;
    if (args?.targets) put(title, foreign([args.targets].flat().join(", ")));
    const drawing = element("div");
    await insertDrawing(drawing, answer);
    const spikes = latencySpikes(latency_spikes, answer.envelope);
    put(content, element("p.verdict", foreign(summary)), drawing, spikes, percentiles(series));
  },
});
