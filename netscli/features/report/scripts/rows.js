// Keeps only the rows near the view in a long table, since a browser lays out all that it holds.
// Rows go in groups, each a <tbody>. A group out of view is one empty row of about its height.

const MOST_KEPT_WHOLE = 60;
// Small groups are quick to show after a key, and large ones keep their number low.
const groupSize = (start) => (start < MOST_KEPT_WHOLE ? 16 : 48);

// `prepare` is called with a row each time that it enters the page.
function mountRows(table, prepare = () => {}) {
  const scroller = table.parentNode;
  let groups = new Map(); // From each <tbody> to its rows.
  let printing = false;
  let isLong = false;

  const observer = new IntersectionObserver(
    (changes) => {
      for (const { target: body, isIntersecting, boundingClientRect } of changes) {
        if (printing || !groups.has(body)) continue;
        if (isIntersecting) fill(body);
        else if (!body.matches(".spacer, :focus-within")) empty(body, boundingClientRect.height);
      }
    },
    { root: scroller, rootMargin: "100px" },
  );

  function fill(body) {
    if (body?.matches("tbody.spacer")) refill(body);
  }

  // A row that stays where it is keeps its layout.
  function refill(body) {
    const rows = groups.get(body);
    body.className = "";
    for (const row of [...body.rows]) if (!rows.includes(row)) row.remove();
    rows.forEach((row, at) => {
      prepare(row);
      if (body.rows[at] !== row) body.insertBefore(row, body.rows[at] ?? null);
    });
  }

  function empty(body, measured) {
    const guessed = `calc(${groups.get(body).length} * var(--row-height))`;
    body.className = "spacer";
    body.replaceChildren();
    const spacer = body.insertRow();
    spacer.ariaHidden = true;
    spacer.insertCell().style.height = measured ? `${measured}px` : guessed;
  }

  function observe() {
    observer.disconnect(); // It then reports on every group anew.
    if (isLong) for (const body of groups.keys()) observer.observe(body);
  }

  function show(rows) {
    isLong = rows.length > MOST_KEPT_WHOLE;
    const [first, ...old] = table.tBodies;
    for (const body of old) body.remove();
    groups = new Map([[first, rows.slice(0, groupSize(0))]]);
    refill(first);
    for (let start = groupSize(0); start < rows.length; start += groupSize(start)) {
      const body = table.appendChild(document.createElement("tbody"));
      groups.set(body, rows.slice(start, start + groupSize(start)));
      if (isLong) empty(body);
      else refill(body);
    }
    observe();
  }

  function reveal(row) {
    const [body] = [...groups].find(([, rows]) => rows.includes(row));
    // Its neighbours would otherwise move it as they fill.
    [body.previousElementSibling, body, body.nextElementSibling].forEach(fill);
    row.scrollIntoView({ block: "center" });
    row.focus({ preventScroll: true });
  }

  addEventListener("beforeprint", () => {
    printing = true;
    for (const body of groups.keys()) fill(body);
  });
  addEventListener("afterprint", () => {
    printing = false;
    observe();
  });

  return { show, reveal };
}
