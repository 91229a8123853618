// The table of devices: which rows it shows, in what order, and with which buttons.

function mountDeviceTable(element, { actions } = {}) {
  const table = element.querySelector("#device-table");
  const { devices, csv_heading } = JSON.parse(element.querySelector("#device-records").textContent);
  const rows = [...table.tBodies[0].rows];
  devices.forEach((device, rank) => (device.rank = rank));
  const view = mountRows(table, actions && addButtons);
  let shown = [];
  let chosen;
  let order = { column: 0, sign: 1 };

  function addButtons(row) {
    if (row.querySelector(".actions")) return;
    const buttons = Object.assign(document.createElement("div"), { className: "actions screen" });
    for (const { label, run } of actions(devices[row.id.replace("device-", "")])) {
      const button = Object.assign(document.createElement("button"), { type: "button", textContent: label });
      button.addEventListener("click", () => run(button));
      buttons.append(button);
    }
    row.cells[0].append(buttons);
  }

  function compare(one, other) {
    const a = one.places[order.column];
    const b = other.places[order.column];
    // Blanks go last either way.
    return (a === null) - (b === null) || order.sign * (a - b) || one.rank - other.rank;
  }

  function show(some) {
    const sorted = some.toSorted(compare);
    const differs = sorted.length !== shown.length || sorted.some((device, at) => device !== shown[at]);
    if (differs) view.show(sorted.map((device) => rows[device.rank]));
    shown = sorted;
    table.parentNode.scrollTop = 0;
  }

  function sortBy(heading) {
    order = { column: heading.cellIndex, sign: heading.ariaSort === "ascending" ? -1 : 1 };
    for (const cell of heading.parentNode.cells) cell.ariaSort = null;
    heading.ariaSort = order.sign > 0 ? "ascending" : "descending";
    show(shown);
  }

  function reveal(rank) {
    chosen?.classList.remove("chosen");
    chosen = rows[rank];
    chosen.classList.add("chosen");
    view.reveal(chosen);
  }

  for (const heading of table.tHead.rows[0].cells) {
    heading.addEventListener("click", () => sortBy(heading));
  }
  table.classList.add("mounted");
  show(devices);

  return {
    devices,
    show,
    reveal,
    shows: (rank) => shown.includes(devices[rank]),
    // Excel reads UTF-8 only after a byte order mark.
    csv: () => `\ufeff${[csv_heading, ...shown.map((device) => device.csv)].join("\r\n")}\r\n`,
  };
}
