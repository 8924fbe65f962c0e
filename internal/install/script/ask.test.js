// scripts/check-javascript runs this beside the scripts, as install lays them out.
import assert from "node:assert/strict";
import { chmodSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { Badges } from "./ask.js";

const run = { host: "pi", folder: "/app", background: "dark" };

/**
 * Puts a stand-in for agenthue on the PATH, which labels each agent with the background.
 * @param {import("node:test").TestContext} t
 * @returns {() => string[]} lists the ids in each question so far
 */
function standIn(t) {
  const folder = mkdtempSync(join(tmpdir(), "my programs "));
  const [log, path] = [join(folder, "log"), process.env.PATH];
  writeFileSync(
    join(folder, "agenthue"),
    `#!/usr/bin/env node
    const fs = require("node:fs"), { agents, background } = JSON.parse(fs.readFileSync(0));
    fs.appendFileSync(${JSON.stringify(log)}, agents.map((agent) => agent.id) + "\\n");
    console.log(background === "broken" ? "?" : JSON.stringify({ agents: agents.map((agent) => ({ ...agent, label: background })) }));`,
  );
  chmodSync(join(folder, "agenthue"), 0o700);
  process.env.PATH = folder + delimiter + path;
  t.after(() => {
    process.env.PATH = path;
    rmSync(folder, { recursive: true });
  });
  return () => readFileSync(log, "utf8").trimEnd().split("\n");
}

test("a question has what is new, and the names of those at work", async (t) => {
  const asked = standIn(t);
  const badges = new Badges(() => {});
  /** @type {import("./ask.js").Agent[]} */
  const agents = [{ id: "a", status: "running", aliases: ["call"] }, { id: "b", status: "running", name: "Bo" }, { id: "c", status: "done", name: "Cy" }];
  await badges.update(run, agents);
  await badges.update(run, agents);
  await badges.update(run, [...agents, { id: "d", status: "waiting" }]);
  assert.equal(badges.agents.get("call")?.label, "dark");
  await badges.update({ ...run, background: "light" }, agents);
  assert.equal(badges.agents.get("c")?.label, "light");
  assert.deepEqual(asked(), ["a,b,c", "b,d", "a,b,c"]);
});

test("news that comes during a question is asked together", async (t) => {
  const asked = standIn(t);
  const badges = new Badges(() => {});
  const first = badges.update(run, [{ id: "a", status: "running" }]);
  void badges.update(run, [{ id: "a", status: "done" }]);
  void badges.update(run, [{ id: "a", status: "done" }, { id: "b", status: "running" }]);
  await first;
  assert.deepEqual(asked(), ["a", "a,b"]);
});

test("a question that fails is not repeated, and its news is not lost", async (t) => {
  const asked = standIn(t);
  const badges = new Badges(() => assert.fail("there is no answer"));
  const broken = { ...run, background: "broken" };
  await badges.update(broken, [{ id: "a", status: "running" }]);
  await badges.update(broken, [{ id: "a", status: "running" }]);
  await badges.update(broken, [{ id: "a", status: "running" }, { id: "b", status: "running" }]);
  assert.deepEqual(asked(), ["a", "a,b"]);
});

test("with no program there are no badges, and no error", async (t) => {
  standIn(t);
  process.env.PATH = "";
  const badges = new Badges(() => {});
  await badges.update(run, [{ id: "a", status: "running" }]);
  assert.equal(badges.agents.size, 0);
});
