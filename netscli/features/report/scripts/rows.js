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
    if (!body?.matches("tbody.spacer")) return;
    body.className = "";
    groups.get(body).forEach(prepare);
    body.replaceChildren(...groups.get(body));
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
    groups = new Map();
    for (let start = 0; start < rows.length; start += groupSize(start)) {
      const body = document.createElement("tbody");
      groups.set(body, rows.slice(start, start + groupSize(start)));
      empty(body);
      if (start === 0 || !isLong) fill(body);
    }
    for (const body of [...table.tBodies]) body.remove();
    table.append(...groups.keys());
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
