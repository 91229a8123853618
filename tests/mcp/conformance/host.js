// An assistant's app, in a browser: the official client, and the official bridge to a page.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import {
  AppBridge, PostMessageTransport, RESOURCE_MIME_TYPE, getToolUiResourceUri,
} from "@modelcontextprotocol/ext-apps/app-bridge";

const info = { name: "netscli-tests", version: "0" };
// The specification's policy for a page that declares no domain.
const POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'";

// Shows a tool's page. The test then plays the model, through `host`.
window.openPage = async ({ tool, modern, context, capabilities }) => {
  const extensions = { "io.modelcontextprotocol/ui": { mimeTypes: [RESOURCE_MIME_TYPE] } };
  const negotiation = modern ? { versionNegotiation: { mode: "auto" } } : {};
  const client = new Client(info, { capabilities: { extensions }, ...negotiation });
  await client.connect(new StreamableHTTPClientTransport(new URL("/mcp", location.href)));
  const { tools } = await client.listTools();
  const uri = getToolUiResourceUri(tools.find(({ name }) => name === tool));
  const { contents } = await client.readResource({ uri });

  const frame = document.createElement("iframe");
  frame.sandbox = "allow-scripts";
  frame.csp = POLICY;
  frame.style = "display: block; width: 100%; border: 0";
  document.body.replaceChildren(frame);

  const bridge = new AppBridge(client, info, capabilities, { hostContext: context });
  const told = [];
  bridge.onsizechange = ({ height }) => (frame.style.height = `${height}px`);
  bridge.onupdatemodelcontext = async ({ content }) => (told.push(content), {});
  bridge.onrequestdisplaymode = async ({ mode }) => {
    const containerDimensions = mode === "fullscreen" ? { height: innerHeight } : {};
    frame.style.height = "100vh";
    bridge.sendHostContextChange({ displayMode: mode, containerDimensions });
    return { mode };
  };
  const initialized = new Promise((resolve) => (bridge.oninitialized = resolve));
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = contents[0].text;
  await initialized;

  async function call(args) {
    await bridge.sendToolInput({ arguments: args });
    const result = await client.callTool({ name: tool, arguments: args });
    await bridge.sendToolResult(result);
    return result;
  }
  window.host = { bridge, client, call, told };
};
