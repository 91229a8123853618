// Makes the calls in a plan through an official client, and prints what came back.
import { once } from "node:events";

const { client: kind, command, url, token, calls, cancel } = JSON.parse(process.argv[2]);

const load = (inOldSdk, inNewSdk = "") =>
  import(
    kind === "sdk"
      ? `@modelcontextprotocol/sdk/client/${inOldSdk}.js`
      : `@modelcontextprotocol/client${inNewSdk}`
  );

async function transport() {
  if (command) {
    const { StdioClientTransport } = await load("stdio", "/stdio");
    const [program, ...args] = command;
    return new StdioClientTransport({ command: program, args, env: process.env });
  }
  const Transport = url.endsWith("/sse")
    ? (await load("sse")).SSEClientTransport
    : (await load("streamableHttp")).StreamableHTTPClientTransport;
  const headers = { Authorization: `Bearer ${token}` };
  return new Transport(new URL(url), { requestInit: { headers } });
}

const { Client } = await load("index");
const options = kind === "client-modern" ? { versionNegotiation: { mode: "auto" } } : {};
const client = new Client({ name: "netscli-tests", version: "0" }, options);
const errors = [];
client.onerror = (error) => errors.push(String(error));
await client.connect(await transport());

const call = ([name, args], how) =>
  kind === "sdk"
    ? client.callTool({ name, arguments: args }, undefined, how)
    : client.callTool({ name, arguments: args }, how);

if (cancel) {
  const stop = new AbortController();
  await call(cancel, { signal: stop.signal, onprogress: () => stop.abort() }).catch((error) => {
    if (!stop.signal.aborted) throw error;
  });
  // Leaving would cancel it too, so stay until the test has seen the call end.
  await once(process.stdin.resume(), "end");
}

// Listing first makes the client check each result against its output schema.
const { tools } = await client.listTools();
const progress = [];
const watching = { onprogress: (report) => progress.push(report.progress) };
const results = await Promise.all(calls.map((each) => call(each, watching)));

console.log(
  JSON.stringify({
    revision: client.getNegotiatedProtocolVersion?.(),
    instructions: client.getInstructions(),
    tools: tools.map((tool) => tool.name),
    results,
    progress,
    errors,
  }),
);
await client.close();
