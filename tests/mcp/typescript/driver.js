// Makes the calls in a plan through an official client, and prints what came back.
const { client: kind, command, calls } = JSON.parse(process.argv[2]);

const [{ Client }, { StdioClientTransport }] = await Promise.all(
  (kind === "sdk"
    ? ["@modelcontextprotocol/sdk/client/index.js", "@modelcontextprotocol/sdk/client/stdio.js"]
    : ["@modelcontextprotocol/client", "@modelcontextprotocol/client/stdio"]
  ).map((name) => import(name)),
);

const options = kind === "client-modern" ? { versionNegotiation: { mode: "auto" } } : {};
const client = new Client({ name: "netscli-tests", version: "0" }, options);
const errors = [];
client.onerror = (error) => errors.push(String(error));
await client.connect(
  new StdioClientTransport({ command: command[0], args: command.slice(1), env: process.env }),
);

// Listing first makes the client check each result against its output schema.
const { tools } = await client.listTools();
const progress = [];
const watching = { onprogress: (report) => progress.push(report.progress) };
const call = (params) =>
  kind === "sdk" ? client.callTool(params, undefined, watching) : client.callTool(params, watching);
const results = await Promise.all(calls.map(([name, args]) => call({ name, arguments: args })));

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
