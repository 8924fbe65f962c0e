// scripts/check-javascript runs this beside the scripts, as install lays them out.
import assert from "node:assert/strict";
import { EventEmitter } from "node:events";
import { test } from "node:test";
import { Team } from "./team.js";

/** A team that follows a stand-in for pi. */
function follow() {
  const [team, pi] = [new Team(), Object.assign(new EventEmitter(), { events: new EventEmitter() })];
  team.follow(/** @type {any} */ (pi), () => {});
  return {
    team,
    bus: pi.events,
    /** @type {(toolName: string, toolCallId: string, args: object, parentToolCallId?: string) => void} */
    call: (toolName, toolCallId, args, parentToolCallId) => void pi.emit("tool_execution_start", { toolName, toolCallId, args, parentToolCallId }),
    /** @type {(toolCallId: string, details: object) => void} */
    update: (toolCallId, details) => void pi.emit("tool_execution_update", { toolName: "subagent", toolCallId, partialResult: { details } }),
    /** @type {(toolName: string, toolCallId: string, details: object, isError?: boolean) => void} */
    result: (toolName, toolCallId, details, isError = false) => void pi.emit("tool_execution_end", { toolName, toolCallId, result: { details }, isError }),
  };
}

/** @type {(team: Team, call: string) => string} */
const startedBy = (team, call) => team.startedBy(call).map(({ id, type, task, status, isQueued }) => `${id} ${type} ${task} ${isQueued ? "queued" : status}`).join("; ");

test("scoped: agents are matched with their calls, and a call's result has the last word", () => {
  const { team, bus, call, result } = follow();
  for (const [id, description] of [["c1", "Map"], ["c2", "Fix"], ["c3", "Map"]]) call("Agent", id, { description });
  for (const [id, description] of [["22222222-x", "Fix"], ["11111111-x", "Map"], ["33333333-x", "Map"]]) bus.emit("subagents:started", { id, type: "scout", description });
  assert.deepEqual(["c1", "c2", "c3"].map((id) => startedBy(team, id)), ["11111111 scout Map running", "22222222 scout Fix running", "33333333 scout Map running"]);
  result("Agent", "c1", { agentId: "33333333-x", status: "error" });
  assert.equal(startedBy(team, "c1"), "33333333 scout Map failed");
});

test("scoped: an agent in the background is queued, runs, ends, and is resumed", () => {
  const { team, bus, call, result } = follow();
  call("Agent", "c1", { description: "Map" });
  result("Agent", "c1", { agentId: "a1", subagentType: "scout", status: "background" });
  assert.equal(startedBy(team, "c1"), "a1 scout Map queued");
  for (const [channel, status, want] of [["started", "", "running"], ["failed", "stopped", "stopped"], ["started", "", "running"], ["completed", "steered", "done"]]) {
    bus.emit(`subagents:${channel}`, { id: "a1", status });
    assert.equal(startedBy(team, "c1"), `a1 scout Map ${want}`);
  }
});

test("unscoped: an agent in the foreground fails", () => {
  const { team, call, update, result } = follow();
  call("subagent", "c1", { agent: "scout", task: "Map" });
  update("c1", { mode: "single", runId: "r1" });
  assert.equal(startedBy(team, "c1"), "r1 scout Map running");
  result("subagent", "c1", {}, true);
  assert.equal(startedBy(team, "c1"), "r1 scout Map failed");
});

test("unscoped: a workflow is no agent, and its agents outlive its call", () => {
  const { team, bus, call, result } = follow();
  call("subagent", "c1", { workflow: "parallel" });
  bus.emit("subagent:async-started", { id: "w1", mode: "workflow", agent: "workflow" });
  call("subagent_launch", "c1/1", { workflowRunId: "w1", key: "task-1", task: "Map" }, "c1");
  bus.emit("subagent:async-started", { id: "r1", mode: "single", agent: "scout", parentWorkflowRunId: "w1", workflowKey: "task-1" });
  result("subagent", "c1", { mode: "workflow", asyncId: "w1" });
  assert.deepEqual([team.members.size, startedBy(team, "c1")], [1, "r1 scout Map running"]);
  bus.emit("subagent:async-complete", { id: "r1", state: "complete" });
  assert.equal(startedBy(team, "c1"), "r1 scout Map done");
});

test("a resumed session has its agents, and none at work", () => {
  const team = new Team();
  const calls = [["c1", "Agent", { description: "Map" }], ["c2", "subagent", { agent: "scout", task: "Fix" }]];
  const messages = [
    { role: "assistant", content: calls.map(([id, name, args]) => ({ type: "toolCall", id, name, arguments: args })) },
    { role: "toolResult", toolName: "Agent", toolCallId: "c1", details: { agentId: "a1", subagentType: "scout", status: "background" } },
    { role: "toolResult", toolName: "subagent", toolCallId: "c2", details: { mode: "single", asyncId: "r2" } },
  ];
  const record = { type: "custom", customType: "subagents:record", data: { id: "a1", status: "error" } };
  team.recall(/** @type {any} */ ([...messages.map((message) => ({ type: "message", message })), record]));
  assert.deepEqual([startedBy(team, "c1"), startedBy(team, "c2")], ["a1 scout Map failed", "r2 scout Fix done"]);
});
