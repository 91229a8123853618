// Makes a plain `npm pack` in this folder put a fresh wheel inside the package.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { attempt } = require("./lib/child");
const { WHEEL_FOLDER, findPython } = require("./lib/wheel");

findPython(__dirname).then(async (python) => {
  fs.rmSync(WHEEL_FOLDER, { recursive: true, force: true });
  const build = [path.join(__dirname, "../packaging/build.py"), "wheel", "--out", WHEEL_FOLDER];
  const failure = python ? await attempt([...python, ...build]) : "It needs Python 3.11 or later.";
  if (failure) {
    console.error(`Could not build the wheel. ${failure}`);
    process.exitCode = 1;
  }
});
