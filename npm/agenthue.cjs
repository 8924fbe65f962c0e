#!/usr/bin/env node
// Runs the program in the package that npm chose for this platform, and ends as the program does.
"use strict";

const { spawn } = require("node:child_process");

const isWindows = process.platform === "win32";

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`agenthue: ${message}`);
  process.exit(2);
}

/** @returns {string} */
function programPath() {
  const platform = `${process.platform}-${process.arch}`;
  try {
    return require.resolve(`@agenthue/${platform}/bin/agenthue${isWindows ? ".exe" : ""}`);
  } catch {
    return fail(
      `the package @agenthue/${platform} is missing: install again without --omit=optional. ` +
        "There are packages for Linux, macOS and Windows, on x64 and arm64.",
    );
  }
}

/** @type {NodeJS.Signals[]} */
const signals = isWindows ? ["SIGINT", "SIGBREAK"] : ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];
// Ending first would give the shell a terminal that the program has yet to restore.
// On Windows the console signals the program too, and kill would end it at once.
for (const signal of signals) process.on(signal, () => isWindows || program.kill(signal));

const program = spawn(programPath(), process.argv.slice(2), { stdio: "inherit" });
program.on("error", (error) => fail(error.message));
program.on("exit", (status, signal) => {
  // The status is for a signal that Node ignores, such as SIGPIPE.
  process.exitCode = signal ? 128 + require("node:os").constants.signals[signal] : (status ?? 2);
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
});
