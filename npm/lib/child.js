// Runs one program at a time, and passes our signals on to it.
"use strict";

const { spawn } = require("node:child_process");
const { signals } = require("node:os").constants;
const { isatty } = require("node:tty");

const CTRL_C_GRACE_MS = 2000;

function exitCodeFor(signal) {
  return 128 + signals[signal];
}

/** Resolves once the child has ended, with the signal that we got meanwhile, if any. */
function supervise(start) {
  let child, received;
  function forward(signal) {
    received = signal;
    // Ctrl-C has already reached the child, and a second one would cut its last output short.
    const typed = signal === "SIGINT" && (process.platform === "win32" || [0, 1, 2].some(isatty));
    setTimeout(() => child.kill(signal), typed ? CTRL_C_GRACE_MS : 0).unref();
  }
  const forwarded = ["SIGINT", "SIGTERM", "SIGHUP"];
  for (const signal of forwarded) process.on(signal, forward);
  return new Promise((resolve, reject) => {
    child = start(); // Only now, or an early signal would end us and leave it running.
    child.on("error", reject);
    child.on("close", (code, signal) => resolve({ code: code ?? exitCodeFor(signal), received }));
  }).finally(() => {
    for (const signal of forwarded) process.off(signal, forward);
  });
}

/** A step of our own, kept away from stdin and stdout. Resolves to why it failed, or to null. */
async function attempt([program, ...args], cwd) {
  let said = "";
  function start() {
    const child = spawn(program, args, { cwd, stdio: ["ignore", "pipe", "pipe"], windowsHide: true });
    for (const stream of [child.stdout, child.stderr]) stream?.on("data", (text) => (said += text));
    return child;
  }
  try {
    const { code, received } = await supervise(start);
    if (received) process.exit(exitCodeFor(received));
    return code === 0 ? null : said.trim() || `${program} ended with code ${code}.`;
  } catch (error) {
    return error.message;
  }
}

/** Hands the program our stdio, and takes its exit code for ours. */
async function become([program, ...args]) {
  const { code } = await supervise(() => spawn(program, args, { stdio: "inherit" }));
  process.exitCode = code;
}

module.exports = { attempt, become };
