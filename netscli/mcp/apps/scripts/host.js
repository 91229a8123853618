// The page's side of MCP Apps: JSON-RPC with the client that shows it, which is called the host.

const PROTOCOL_VERSION = "2026-01-26";
// The report's variables that follow the host's.
const HOST_VARIABLES = {
  "--panel": "--color-background-primary",
  "--page": "--color-background-secondary",
  "--ink": "--color-text-primary",
  "--quiet": "--color-text-secondary",
  "--line": "--color-border-tertiary",
  "--sans": "--font-sans",
};

// `listeners` has a function for each notification that the page wants, by its last name.
function connectToHost(listeners) {
  const root = document.documentElement;
  const waiting = new Map();
  const host = { capabilities: {}, context: {}, isClosed: false, request, requestDisplayMode };
  let lastId = 0;

  function send(message) {
    parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
  }

  function request(method, params) {
    send({ id: ++lastId, method, params });
    return new Promise((resolve, reject) => waiting.set(lastId, { resolve, reject }));
  }

  // The host may grant another mode, or none.
  function requestDisplayMode(mode) {
    const granted = (result) => follow({ displayMode: result.mode });
    return request("ui/request-display-mode", { mode }).then(granted, () => {});
  }

  function receive({ id, method, params, result, error }) {
    if (!method) {
      if (error) waiting.get(id)?.reject(new Error(error.message));
      else waiting.get(id)?.resolve(result);
      waiting.delete(id);
    } else if (id === undefined) {
      if (method === "ui/notifications/host-context-changed") follow(params);
      else listeners[method.replace("ui/notifications/", "")]?.(params ?? {});
    } else if (method === "ping" || method === "ui/resource-teardown") {
      host.isClosed ||= method !== "ping";
      send({ id, result: {} });
    } else {
      send({ id, error: { code: -32601, message: `There is no method ${method}.` } });
    }
  }

  function follow(changes) {
    const { theme, displayMode, styles, safeAreaInsets } = Object.assign(host.context, changes);
    Object.assign(root.dataset, { theme: theme ?? "", display: displayMode ?? "inline" });
    for (const [ours, theirs] of Object.entries(HOST_VARIABLES)) {
      root.style.setProperty(ours, styles?.variables?.[theirs] ?? "");
    }
    const insets = ["top", "right", "bottom", "left"].map((side) => safeAreaInsets?.[side] ?? 0);
    root.style.setProperty("--safe-area", insets.map((inset) => `${inset}px`).join(" "));
    listeners["host-context-changed"]?.(host.context);
    reportSize();
  }

  // The width is the host's to choose. Past the height that it allows, the page scrolls.
  function reportSize() {
    const { height: fixed, maxHeight = Infinity } = host.context.containerDimensions ?? {};
    const height = Math.min(Math.ceil(root.getBoundingClientRect().height), maxHeight);
    if (!fixed) send({ method: "ui/notifications/size-changed", params: { height } });
  }

  addEventListener("message", ({ source, data }) => {
    if (source === parent && data?.jsonrpc === "2.0") receive(data);
  });
  request("ui/initialize", {
    protocolVersion: PROTOCOL_VERSION,
    appInfo: { name: "netscli", version: root.dataset.version },
    appCapabilities: { availableDisplayModes: ["inline", "fullscreen"] },
  }).then(({ hostCapabilities, hostContext }) => {
    host.capabilities = hostCapabilities ?? {};
    send({ method: "ui/notifications/initialized", params: {} });
    follow(hostContext);
    new ResizeObserver(reportSize).observe(root);
  }, listeners.refused);
  return host;
}
