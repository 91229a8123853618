// Builds elements. Strings only ever become text nodes, so text from the network stays text.

// Control, direction and zero-width characters can mislead. The report shows dots for them too.
const UNPRINTABLE = /\p{C}/gu;

// `element("p.note", "Hello")`. Children may be nested in arrays, and falsy ones are left out.
function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  return put(made, children);
}

function put(parent, ...children) {
  parent.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return parent;
}

function foreign(text) {
  return element("bdi", String(text ?? "").replace(/\s+/g, " ").replace(UNPRINTABLE, "."));
}

function button(label, onclick) {
  const made = Object.assign(element("button", label), { type: "button" });
  made.addEventListener("click", () => whileBusy(made, onclick));
  return made;
}

// A button that is `disabled` would lose the keyboard's focus.
async function whileBusy(pressed, work) {
  if (pressed.ariaDisabled) return;
  pressed.ariaDisabled = true;
  try {
    await work();
  } finally {
    pressed.ariaDisabled = null;
  }
}

function notice(tone, label, text) {
  return element(`p.notice.${tone}`, element("b", label), " ", foreign(text));
}

function working(text, percent) {
  const bar = Object.assign(element("progress"), { max: 100, ariaLabel: "Progress" });
  if (percent !== undefined) bar.value = percent;
  return element("p.working", bar, foreign(text));
}

function list(headings, rows) {
  const cell = (content, column) => {
    const made = element("td", content);
    made.dataset.label = headings[column];
    return made;
  };
  const head = element("thead", element("tr", headings.map((heading) => element("th", heading))));
  const body = element("tbody", rows.map((row) => element("tr", row.map(cell))));
  return element("div.panel", element("table", head, body));
}

function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

function milliseconds(ms) {
  return typeof ms === "number" ? `${ms.toLocaleString("en", { maximumSignificantDigits: 3 })} ms` : "";
}
