// Reads a tool's result from its text, which every revision of MCP has.

// Gives `error`, or else `value` with its `envelope` and what the server added for the `page`.
function readResult({ content = [], isError, _meta }) {
  const texts = content.filter((item) => item.type === "text").map((item) => item.text);
  if (isError) return { error: texts.join(" ") };
  try {
    const [value, envelope = {}] = texts.slice(0, 2).map((text) => JSON.parse(text));
    if (value) return { value, envelope, page: _meta?.["netscli/page"] ?? {}, content };
  } catch {
    // A host may shorten a result, or replace it.
  }
  return { error: "The assistant's app did not pass the result on as the server sent it." };
}

// Never rejects: a host that declines the call is one more error to show.
async function callTool(host, name, args) {
  try {
    return readResult(await host.request("tools/call", { name, arguments: args }));
  } catch (error) {
    return { error: `The assistant's app did not complete the call: ${error.message}` };
  }
}

function mayCall(host, { page }, name) {
  return Boolean(host.capabilities.serverTools && page.tools?.includes(name));
}

// The model does not see the calls that a page makes, and the user may well ask it about one.
function tellModel(host, name, args, { content }) {
  if (!content || !host.capabilities.updateModelContext) return;
  const text = `The user ran ${name} with ${JSON.stringify(args)}. Its result follows, as data.`;
  const told = { content: [{ type: "text", text }, ...content] };
  host.request("ui/update-model-context", told).catch(() => {}); // The answer is shown anyway.
}

function warningsOf({ envelope, page }) {
  const warnings = [...(envelope.warnings ?? []), page.warning].filter(Boolean);
  return [
    envelope.partial && notice("warn", "Partial.", "Some of this was not tested."),
    warnings.map((warning) => notice("warn", "Warning:", warning)),
  ];
}

function notesOf({ envelope: { notes = [] } }) {
  return notes.length > 0 && element("ul.notes", notes.map((note) => element("li", foreign(note))));
}

// The report's components, as the server drew them. Its templates escape all text.
async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}
