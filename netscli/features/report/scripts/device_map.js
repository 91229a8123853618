// The map of devices: which boxes it shows, and moving between them by keyboard.
// A search changes the boxes of a block only once that block is in view, or is printed.

function mountDeviceMap(element) {
  const all = (parent, selector) => [...parent.querySelectorAll(selector)];
  const boxesIn = (part) => all(part, "a.node").map((node) => ({ node, rank: Number(node.dataset.device) }));
  const parts = new Map(all(element, ".network, .network > *").map((part) => [part, boxesIn(part)]));
  const inView = new Set();
  let matches = () => true;

  function update(block) {
    for (const box of parts.get(block)) box.node.toggleAttribute("hidden", !matches(box));
    for (const kind of all(block, ".kind")) {
      const count = all(kind, "a.node:not([hidden])").length;
      kind.toggleAttribute("hidden", !count);
      kind.querySelector("h5 small").textContent = count;
    }
  }

  const observer = new IntersectionObserver(
    (changes) => {
      for (const { target: block, isIntersecting } of changes) {
        if (isIntersecting) update(block);
        inView[isIntersecting ? "add" : "delete"](block);
      }
    },
    { rootMargin: "200px" },
  );

  // A network is one stop for Tab, however many devices it has.
  const tabStops = new Map();
  function makeTabStop(network, box) {
    if (!box) return;
    tabStops.get(network)?.setAttribute("tabindex", -1);
    tabStops.set(network, box.node);
    box.node.tabIndex = 0;
    box.node.hidden = (box.node.closest(".kind") ?? box.node).hidden = false;
  }

  function roam(network, event) {
    const boxes = parts.get(network).filter(matches);
    const at = boxes.findIndex(({ node }) => node === event.target);
    const to = {
      ArrowLeft: at - 1, ArrowUp: at - 1, ArrowRight: at + 1, ArrowDown: at + 1,
      Home: 0, End: boxes.length - 1,
    }[event.key];
    if (event.altKey || event.metaKey || !boxes[to]) return;
    event.preventDefault();
    update(boxes[to].node.closest(".network > *"));
    makeTabStop(network, boxes[to]);
    boxes[to].node.focus();
  }

  function show(devices) {
    const ranks = new Set(devices.map((device) => device.rank));
    matches = (box) => ranks.has(box.rank);
    for (const [part, boxes] of parts) part.classList.toggle("unmatched", !boxes.some(matches));
    inView.forEach(update);
    for (const network of tabStops.keys()) makeTabStop(network, parts.get(network).find(matches));
  }

  const blocks = all(element, ".network > *"); // The header, with its gateways, counts as one.
  for (const block of blocks) observer.observe(block);
  addEventListener("beforeprint", () => blocks.forEach(update));
  for (const network of all(element, ".network")) {
    for (const { node } of parts.get(network)) node.tabIndex = -1;
    makeTabStop(network, parts.get(network)[0]);
    network.addEventListener("keydown", (event) => roam(network, event));
  }
  return { show };
}
