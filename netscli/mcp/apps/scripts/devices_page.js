// The page of discover_network, sweep_network and list_devices.

const PINGS = 4;
const MOST_LISTED = 5000; // The highest limit that list_devices takes.
const ROW_ACTIONS = [
  { label: "Why", tool: "diagnose_connection", args: (ip) => ({ target: ip }), draw: briefDiagnosis },
  { label: "Ping", tool: "ping_host", args: (ip) => ({ host: ip, count: PINGS }), draw: pingSummary },
  { label: "Scan", tool: "scan_ports", args: (ip, { ports }) => ({ host: ip, ports }), draw: openPorts },
];

function briefDiagnosis({ value }) {
  const [verdict, steps] = diagnosisSteps(value);
  return [verdict, element("details", element("summary", "Steps"), steps)];
}

function pingSummary({ value: { sent, received, rtt_ms_avg, rtt_ms_max, method } }) {
  const tone = received === 0 ? "bad" : received < sent ? "warn" : "new";
  return element(
    "p",
    element(`b.tag.${tone}`, `${received} of ${sent} answered`),
    received > 0 && ` Average ${milliseconds(rtt_ms_avg)}, slowest ${milliseconds(rtt_ms_max)}.`,
    method === "tcp-connect" && " TCP was used, not ICMP.",
  );
}

function openPorts({ value: ports, envelope }) {
  const open = ports.filter((port) => port.open);
  const line = ({ port, protocol, service, product, version }) =>
    element("li", element("b.mono", `${port}/${protocol}`), foreign(service), foreign([product, version].join(" ")));
  const tally = Object.entries(envelope.counts ?? {}).filter(([name, count]) => name !== "ports" && count > 0);
  return [
    open.length > 0 ? element("ul.steps", open.map(line)) : element("p", "No open port was found."),
    envelope.truncated && notice("warn", "Cut short.", "Ask the assistant to scan it, for the rest."),
    element("p.notes", tally.map(([name, count]) => `${count} ${name.replaceAll("_", " ")}`).join(", ")),
  ];
}

// Returns a function that runs an action, and shows its answer under the device's row.
function mountAnswers(table, host, page) {
  const answers = new Map(); // By row.
  // The table drops and moves its rows as it is scrolled, sorted and searched.
  function place() {
    for (const [row, answer] of answers) if (row.isConnected && row.nextSibling !== answer) row.after(answer);
  }
  new MutationObserver(place).observe(table, { childList: true, subtree: true });

  return async ({ label, tool, args, draw }, ip, pressed) => {
    const row = pressed.closest("tr");
    const body = Object.assign(element("div", working("Waiting for the answer…")), { role: "status" });
    const forget = () => {
      answers.get(row)?.remove();
      answers.delete(row);
    };
    const close = button("Close", () => (forget(), pressed.focus()));
    const heading = element("header", element("b", `${label}: `, foreign(ip)), element("div.actions", close));
    forget();
    answers.set(row, element("tr.answer", Object.assign(element("td", heading, body), { colSpan: row.cells.length })));
    place();
    body.scrollIntoView({ block: "nearest" });
    const answer = await callTool(host, tool, args(ip, page));
    if (answer.error !== undefined) put(body, notice("bad", "Error:", answer.error));
    else put(body, warningsOf(answer), draw(answer), notesOf(answer));
    if (pressed.matches(":focus")) body.scrollIntoView({ block: "nearest" });
    tellModel(host, tool, args(ip, page), answer);
  };
}

function mountViews(content) {
  const buttons = ["Table", "Map"].map((view) => button(view, () => choose(view)));
  function choose(view) {
    content.dataset.view = view;
    for (const tab of buttons) tab.ariaPressed = tab.textContent === view;
  }
  choose(content.dataset.view ?? "Table");
  return { buttons, choose };
}

mountFrame({
  doing: ({ subnet }) => `Looking for devices${subnet ? ` on ${subnet}` : ""}…`,
  async draw(answer, { host, args, title, controls, content, notes, callAgain }) {
    if (answer.value.length === 0) return put(content, element("p.panel.empty", "No devices to show."));
    if (!(await insertDrawing(content, answer))) return;
    const shown = answer.page.devices;
    const known = answer.envelope.counts?.devices ?? shown; // Only list_devices has a limit.
    put(title, shown < known && `${shown.toLocaleString("en")} of `, counted(Math.max(shown, known), "device"));

    content.classList.toggle("scan", answer.page.is_scan);
    // The note of list_devices tells the model where to go on, which the title says better.
    if (!answer.page.is_scan) put(notes, element("p.notes", "Times are in UTC."));
    const views = mountViews(content);
    const run = mountAnswers(content.querySelector("#device-table"), host, answer.page);
    const offered = ROW_ACTIONS.filter(({ tool }) => mayCall(host, answer, tool));
    const actions = ({ ip }) =>
      offered.map((action) => ({
        label: action.label,
        run: (pressed) => whileBusy(pressed, () => run(action, ip, pressed)),
      }));
    mountDevices(content, { actions: offered.length > 0 ? actions : undefined, onFollow: () => views.choose("Table") });

    const hasMore = shown < Math.min(known, MOST_LISTED) && mayCall(host, answer, "list_devices");
    const showMore = () => callAgain("list_devices", { ...args, offset: 0, limit: MOST_LISTED });
    put(controls, hasMore && button(known > MOST_LISTED ? "Show more" : "Show all", showMore), views.buttons);
  },
});
