// Installs the wheel that this package carries, once, into a virtual environment in the cache.
//
// Each first start installs into a folder of its own and marks it when it is complete. So two at
// once cannot collide, and one that is killed leaves no lock and nothing that looks usable.
"use strict";

const { createHash } = require("node:crypto");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { attempt } = require("./child");

const WHEEL_FOLDER = path.join(__dirname, "..", "wheel");
const WINDOWS = process.platform === "win32";
const ABANDONED_AFTER_MS = 24 * 60 * 60 * 1000;
const ADVICE =
  "Install uv (https://docs.astral.sh/uv/), or Python 3.11 or later with its venv module " +
  "(on Debian and Ubuntu: sudo apt install python3-venv). The first start needs a connection.";

/** The command that runs netscli from the wheel. */
async function fromWheel() {
  const wheel = findWheel();
  const digest = createHash("sha256").update(fs.readFileSync(wheel)).digest("hex");
  const home = path.join(cacheFolder(), "launcher", digest.slice(0, 16));
  fs.mkdirSync(home, { recursive: true, mode: 0o700 });
  return netscliIn((await findInstalled(home)) ?? (await install(wheel, home)));
}

function findWheel() {
  const names = fs.existsSync(WHEEL_FOLDER) ? fs.readdirSync(WHEEL_FOLDER) : [];
  const name = names.find((each) => each.endsWith(".whl"));
  if (!name) throw new Error("this launcher holds no wheel. Build it: python packaging/build.py npm");
  return path.join(WHEEL_FOLDER, name);
}

function cacheFolder() {
  const chosen = process.env[WINDOWS ? "LOCALAPPDATA" : "XDG_CACHE_HOME"] ?? "";
  const usual = { win32: "AppData/Local", darwin: "Library/Caches" }[process.platform] ?? ".cache";
  return path.join(path.isAbsolute(chosen) ? chosen : path.join(os.homedir(), usual), "netscli");
}

function pythonIn(folder) {
  return path.join(folder, "venv", WINDOWS ? "Scripts/python.exe" : "bin/python");
}

function netscliIn(folder) {
  return [pythonIn(folder), "-P", "-m", "netscli"]; // -P: never a netscli/ in the working folder.
}

function foldersIn(home) {
  return fs.readdirSync(home).map((name) => path.join(home, name));
}

function remove(folder) {
  fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}

async function findInstalled(home) {
  for (const folder of foldersIn(home)) {
    if (!fs.existsSync(path.join(folder, "complete"))) continue;
    // The Python that it was made from may have been upgraded or removed since.
    if (!(await attempt([pythonIn(folder), "-I", "-c", "import netscli"], folder))) return folder;
  }
  return null;
}

async function install(wheel, home) {
  for (const folder of foldersIn(home)) {
    const changed = fs.statSync(folder, { throwIfNoEntry: false })?.mtimeMs;
    if (Date.now() - changed > ABANDONED_AFTER_MS) remove(folder);
  }
  const folder = fs.mkdtempSync(home + path.sep);
  const discard = () => remove(folder);
  process.on("exit", discard);
  await fill(folder, wheel);
  const finishedFirst = await findInstalled(home);
  if (finishedFirst) {
    discard();
    return finishedFirst;
  }
  fs.writeFileSync(path.join(folder, "complete"), "");
  process.off("exit", discard);
  return folder;
}

// Every step runs in the new folder: clients start us inside other people's repositories, where
// a uv.toml could choose the package index.
async function fill(folder, wheel) {
  let found = false;
  for (const plan of [stepsWithUv, stepsWithPython]) {
    const steps = await plan(folder, wheel);
    if (!steps) continue;
    found = true;
    console.error(`netscli: installing with ${path.basename(steps[0][0])}; this happens once.`);
    let failure = null;
    for (const step of steps) failure ??= await attempt(step, folder);
    if (!failure) return;
    console.error(failure);
    remove(path.join(folder, "venv"));
  }
  const platform = `${process.platform}-${process.arch}`;
  const cause = found ? "set-up failed" : `no standalone build to run on ${platform}, no uv, no Python`;
  throw new Error(`${cause}. ${ADVICE}`);
}

async function stepsWithUv(folder, wheel) {
  // A desktop client's PATH often lacks the folder that uv's installer uses.
  const uv = await firstThatRuns([["uv"], [path.join(os.homedir(), ".local/bin/uv")]], ["--version"], folder);
  if (!uv) return null;
  return [
    [...uv, "venv", "--no-project", "--python", ">=3.11", "venv"],
    [...uv, "pip", "install", "--compile-bytecode", "--python", pythonIn(folder), wheel],
  ];
}

async function stepsWithPython(folder, wheel) {
  const python = await findPython(folder);
  if (!python) return null;
  const pip = [pythonIn(folder), "-I", "-m", "pip", "--disable-pip-version-check", "--no-input"];
  return [
    [...python, "-I", "-m", "venv", "venv"],
    [...pip, "install", "--quiet", "--prefer-binary", wheel],
  ];
}

function findPython(cwd) {
  const versioned = [15, 14, 13, 12, 11].map((minor) => [`python3.${minor}`]);
  const candidates = [...(WINDOWS ? [["py", "-3"]] : []), ["python3"], ["python"], ...versioned];
  const check = ["-I", "-c", "import sys; sys.exit(sys.version_info < (3, 11))"];
  return firstThatRuns(candidates, check, cwd);
}

async function firstThatRuns(commands, args, cwd) {
  for (const command of commands) {
    if (!(await attempt([...command, ...args], cwd))) return command;
  }
  return null;
}

module.exports = { WHEEL_FOLDER, findPython, fromWheel };
