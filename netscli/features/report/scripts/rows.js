// Keeps only the rows near the view in a long table, since a browser lays out all that it holds.
// Rows go in groups, each a <tbody>. A group out of view is one empty row of about its height.

const ROWS_IN_GROUP = 20;
const MOST_KEPT_WHOLE = 60;

// `prepare` is called with a row each time that it enters the page.
function mountRows(table, prepare = () => {}) {
  const scroller = table.parentNode;
  let groups = new Map(); // From each <tbody> to its rows.
  let printing = false;

  const observer = new IntersectionObserver(
    (changes) => {
      for (const { target: body, isIntersecting, boundingClientRect } of changes) {
        if (printing || !groups.has(body)) continue;
        if (isIntersecting) fill(body);
        else if (!body.matches(".spacer, :focus-within")) empty(body, `${boundingClientRect.height}px`);
      }
    },
    { root: scroller, rootMargin: "200px" },
  );

  function fill(body) {
    if (!body?.matches("tbody.spacer")) return;
    body.className = "";
    groups.get(body).forEach(prepare);
    body.replaceChildren(...groups.get(body));
  }

  function empty(body, height = `calc(${groups.get(body).length} * var(--row-height))`) {
    body.className = "spacer";
    body.replaceChildren();
    const spacer = body.insertRow();
    spacer.ariaHidden = true;
    spacer.insertCell().style.height = height;
  }

  function show(rows) {
    observer.disconnect();
    groups = new Map();
    for (let start = 0; start < rows.length; start += ROWS_IN_GROUP) {
      const body = document.createElement("tbody");
      groups.set(body, rows.slice(start, start + ROWS_IN_GROUP));
      empty(body);
      if (start === 0 || rows.length <= MOST_KEPT_WHOLE) fill(body);
      if (rows.length > MOST_KEPT_WHOLE) observer.observe(body);
    }
    for (const body of [...table.tBodies]) body.remove();
    table.append(...groups.keys());
    table.ariaRowCount = rows.length + 1;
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
    if (groups.size * ROWS_IN_GROUP <= MOST_KEPT_WHOLE) return;
    observer.disconnect(); // It then reports on every group anew.
    for (const body of groups.keys()) observer.observe(body);
  });

  return { show, reveal };
}
