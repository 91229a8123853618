// The map of devices: which boxes it shows, and moving between them by keyboard.

function mountDeviceMap(element) {
  const all = (parent, selector) => [...parent.querySelectorAll(selector)];
  const boxesIn = (part) => all(part, "a.node").map((node) => ({ node, rank: Number(node.dataset.device) }));
  const parts = all(element, ".network, .network .block, .network .kind").map((part) => ({
    part,
    boxes: boxesIn(part),
    count: part.querySelector(":scope > h5 small"),
  }));
  const networks = parts.filter(({ part }) => part.matches(".network"));
  const visible = (boxes) => boxes.map(({ node }) => node).filter((node) => !node.hidden);

  // A network is one stop for Tab, however many devices it has.
  function makeTabStop(network, node) {
    network.stop?.setAttribute("tabindex", -1);
    network.stop = node;
    node?.setAttribute("tabindex", 0);
  }

  function roam(network, event) {
    const nodes = visible(network.boxes);
    const at = nodes.indexOf(event.target);
    const to = {
      ArrowLeft: at - 1, ArrowUp: at - 1, ArrowRight: at + 1, ArrowDown: at + 1,
      Home: 0, End: nodes.length - 1,
    }[event.key];
    if (event.altKey || event.metaKey || !nodes[to]) return;
    event.preventDefault();
    makeTabStop(network, nodes[to]);
    nodes[to].focus();
  }

  function show(devices) {
    const ranks = new Set(devices.map((device) => device.rank));
    for (const { part, boxes, count } of parts) {
      const matches = boxes.filter(({ rank }) => ranks.has(rank)).length;
      part.toggleAttribute("hidden", !matches);
      if (count && count.textContent !== `${matches}`) count.textContent = matches;
    }
    for (const network of networks) {
      for (const box of network.boxes) {
        if (!box.hidden !== ranks.has(box.rank)) box.node.hidden = box.hidden = !box.hidden;
      }
      makeTabStop(network, network.boxes.find((box) => !box.hidden)?.node);
    }
  }

  for (const network of networks) {
    for (const { node } of network.boxes) node.tabIndex = -1;
    makeTabStop(network, network.boxes[0].node);
    network.part.addEventListener("keydown", (event) => roam(network, event));
  }
  return { show };
}
