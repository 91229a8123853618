// Follows one task to its end and cancels another, through the official tasks library, which
// checks every reply against the extension's schema. Prints what it saw.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { createTaskSessionFromClient } from "@modelcontextprotocol/ext-tasks/client";

const { command, url } = JSON.parse(process.argv[2]);
const clientInfo = { name: "netscli-tests", version: "0" };
const capabilities = { extensions: { "io.modelcontextprotocol/tasks": {} } };
const transport = url
  ? new StreamableHTTPClientTransport(new URL(url))
  : new StdioClientTransport({ command: command[0], args: command.slice(1), env: process.env });
const client = new Client(clientInfo, { capabilities, versionNegotiation: { mode: "auto" } });
await client.connect(transport);

// The SDK refuses a result that is a task, so the library has its caller send these requests.
const waiting = new Map();
const toClient = transport.onmessage;
transport.onmessage = (message, ...rest) => (waiting.get(message.id) ?? toClient)(message, ...rest);
const rawDispatch = (request, options) =>
  new Promise((resolve, reject) => {
    const id = `raw-${waiting.size}`;
    waiting.set(id, ({ result, error }) =>
      resolve(error ? { kind: "error", error } : { kind: "result", result }),
    );
    const headers = options?.context?.headers;
    transport.send({ ...request, jsonrpc: "2.0", id }, { headers }).catch(reject);
  });

const session = createTaskSessionFromClient(client, {
  endpointId: "netscli",
  rawDispatch,
  v2RequestFraming: { protocolVersion: "2026-07-28", clientInfo, clientCapabilities: capabilities },
});
const monitor = (duration) =>
  session.callTool("monitor_network", { targets: ["127.0.0.1"], duration, interval: 0.1 });

const [short, long] = await Promise.all([monitor(1), monitor(600)]);
await long.cancel();
const [finished, cancelled] = await Promise.all([short.result(), long.result()]);
console.log(JSON.stringify({ kinds: [short.kind, long.kind], finished, cancelled }));
await session.close();
await client.close();
