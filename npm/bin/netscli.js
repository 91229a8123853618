#!/usr/bin/env node
// stdout belongs to netscli, which may be speaking MCP on it. All that we say goes to stderr.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { attempt, become } = require("../lib/child");
const { fromWheel } = require("../lib/wheel");

async function standalone() {
  // Not `require.resolve`, which would accept anyone's package of this name in a folder above.
  const name = `netscli-standalone-${process.platform}-${process.arch}`;
  const file = process.platform === "win32" ? "netscli.exe" : "netscli";
  const program = path.join(__dirname, "..", "node_modules", name, "build", file);
  if (!fs.existsSync(program)) return null;
  // With too old a glibc it starts and then fails, which a real run could not tell from an error.
  const failure = await attempt([program, "--version"]);
  if (!failure) return [program];
  console.error(`netscli: the standalone build cannot start here; trying the wheel. ${failure}`);
  return null;
}

async function main() {
  const command = (await standalone()) ?? (await fromWheel());
  await become([...command, ...process.argv.slice(2)]);
}

main().catch((error) => {
  console.error(`netscli: ${error.message}`);
  process.exitCode = 1;
});
