// Written by "agenthue install". This hears what the host's agents do, and passes each event on unchanged.
import { heard, leaveSession, refresh } from "./badges.js";

/** @type {Map<string, string>} the agent that made a call which needs permission, by the call's id */
export const askers = new Map();

/** The call whose permission prompt was drawn last. */
let shownAsk = "";

/** Whether the session waited for the person, when the host last said. */
let wasWaiting = false;

/** @type {Set<string>} the outputs of /color that have been drawn */
const colorOutputs = new Set();

/** Whether /color has run, and its output has not been drawn yet. */
let awaitsColor = false;

/** How long the host may take to list an agent as ended or a theme as chosen, in milliseconds. */
const settleDelay = 500;

/**
 * Notes that a call's permission prompt is being drawn, and reports whether it is a new one from an agent.
 * @param {import("claude-code").EngineInterface} $
 * @param {string} call
 * @returns {boolean}
 */
export function notePrompt($, call) {
  if (call === shownAsk) return false;
  // Prompts show one at a time, so the one before has been answered.
  heard.waiting.delete(askers.get(shownAsk) ?? "");
  heard.waiting.add(askers.get(call) ?? "");
  askers.delete(shownAsk);
  shownAsk = call;
  refresh($);
  return askers.has(call);
}

/**
 * @param {import("claude-code").On} on
 * @returns {void}
 */
export function listen(on) {
  on("session.start", ($, e, next) => {
    heard.isInteractive = e.isInteractive;
    refresh($);
    return next(e);
  });

  on("agent.spawn", async ($, e, next) => {
    heard.starting++;
    try {
      const started = await next(e);
      if (started.agentId && e.tool_use_id && !e.workflow) heard.calls.set(started.agentId, e.tool_use_id);
      return started;
    } finally {
      heard.starting--;
      refresh($);
    }
  });

  on("turn.start", ($, e, next) => {
    refresh($);
    return next(e);
  });

  on("turn.complete", ($, e, next) => {
    refresh($, settleDelay);
    return next(e);
  });

  on("tool.check", async (_, e, next) => {
    const verdict = await next(e);
    if (verdict.decision === "ask" && e.agentId && e.tool_use_id) askers.set(e.tool_use_id, e.agentId);
    return verdict;
  });

  on("classic.PermissionRequest", async ($, e, next) => {
    const result = await next(e);
    if (e.agent_id && !result.decision) heard.waiting.add(e.agent_id);
    refresh($);
    return result;
  });

  on("session.state", ($, e, next) => {
    if (e.status !== "waiting" && wasWaiting) heard.waiting.clear();
    wasWaiting = e.status === "waiting";
    refresh($);
    return next(e);
  });

  on("session.end", ($, e, next) => {
    leaveSession(e.reason === "clear" ? e.sessionId : "");
    return next(e);
  });

  on("session.load", async ($, e, next) => {
    const loaded = await next(e);
    refresh($);
    return loaded;
  });

  on("command.run", { command: /^(color|theme|config)$/ }, async ($, e, next) => {
    if (e.command === "color") awaitsColor = true;
    const result = await next(e);
    refresh($, settleDelay);
    return result;
  });

  // /color may choose at random, and only its output says what it chose.
  on("ui.render", { component: "CommandOutput", props: { command: "color" } }, ($, e, next) => {
    if (awaitsColor && !colorOutputs.has(e.requestId)) {
      awaitsColor = false;
      heard.leadColor = /set to:? (\w+)/.exec(e.props.text)?.[1] ?? heard.leadColor;
      refresh($);
    }
    colorOutputs.add(e.requestId);
    return next(e);
  });
}
