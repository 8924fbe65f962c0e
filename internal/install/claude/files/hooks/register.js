// Written by "agenthue install". The program chooses the colours, and this only paints them.
import { answered, heard, isTold, refresh } from "./badges.js";

/** @typedef {import("claude-code").EngineInterface} Engine */
/** @typedef {import("claude-code").On} On */
/** @typedef {import("claude-code").RenderElement} Element */
/** @typedef {import("claude-code").RenderInput<import("claude-code").RenderComponent, "terminal">} Site */
/** @typedef {import("./badges.js").Badge} Badge */

/** @type {Map<string, string>} the agent that made a call which needs permission, by the call's id */
const askers = new Map();

/** The agent whose permission prompt is on the screen, or "". */
let asking = "";

/** How long the host may take to list an agent as ended, in milliseconds. */
const endDelay = 250;

/**
 * @param {import("./badges.js").Ink} ink
 * @returns {string}
 */
function colorOf(ink) {
  return ink.index < 0 ? ink.hex : `ansi256(${ink.index})`;
}

/**
 * @param {Engine} $
 * @param {Site} site
 * @param {Badge} badge
 * @param {string} words
 * @returns {Element}
 */
function highlight($, site, badge, words) {
  const { Text } = $.ui.resolve(site);
  return Text({ color: colorOf(badge.text), backgroundColor: colorOf(badge.fill), children: words });
}

/**
 * Draws a badge, with words after it.
 * @param {Engine} $
 * @param {Site} site
 * @param {Badge} badge
 * @param {string} [words]
 * @returns {Element}
 */
function tag($, site, badge, words) {
  const { Box, Text } = $.ui.resolve(site);
  const label = Box({ flexShrink: 0, children: highlight($, site, badge, `${badge.mark || " "}${badge.label} `) });
  return words ? Box({ columnGap: 1, children: [label, Text({ dimColor: true, wrap: "truncate-end", children: words })] }) : label;
}

/**
 * Paints a word over the host's own drawing of it, so that all the rest stays the host's.
 * @param {Engine} $
 * @param {Site} site
 * @param {Element} drawing
 * @param {Badge | undefined} badge
 * @param {{ word: string, top: number, left: number, indent?: number }} place
 * @returns {Element}
 */
function paint($, site, drawing, badge, { word, top, left, indent }) {
  if (!badge) return drawing;
  const { Box } = $.ui.resolve(site);
  const overlay = Box({ position: "absolute", top, left, children: highlight($, site, badge, word) });
  return Box({ flexDirection: "column", flexGrow: 1, paddingLeft: indent ?? 0, children: [drawing, overlay] });
}

/**
 * Returns the badge of an agent in the conversation, and asks for it if the agent is from before a resume.
 * @param {Engine} $
 * @param {import("./badges.js").Agent} agent
 * @returns {Badge | undefined}
 */
function recall($, agent) {
  if (!answered.agents.has(agent.id) && !heard.past.has(agent.id)) {
    heard.past.set(agent.id, agent);
    refresh($);
  }
  return answered.agents.get(agent.id);
}

/**
 * @param {On} on
 * @returns {void}
 */
export function register(on) {
  // These hooks only listen: each passes its event on unchanged.
  on("session.start", ($, e, next) => {
    if (e.isInteractive) refresh($);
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
    refresh($, endDelay);
    return next(e);
  });

  on("tool.check", async (_, e, next) => {
    const verdict = await next(e);
    if (verdict.decision === "ask" && e.agentId && e.tool_use_id) askers.set(e.tool_use_id, e.agentId);
    return verdict;
  });

  on("session.state", ($, e, next) => {
    if (e.status !== "waiting") heard.waiting.clear();
    refresh($);
    return next(e);
  });

  on("session.end", ($, e, next) => {
    heard.cleared = e.reason === "clear" ? e.sessionId : "";
    heard.leadColor = "";
    return next(e);
  });

  on("session.load", async ($, e, next) => {
    const loaded = await next(e);
    refresh($);
    return loaded;
  });

  on("command.run", { command: /^(color|theme|config)$/ }, async ($, e, next) => {
    const result = await next(e);
    if (e.command === "color") heard.leadColor = /(?:set to:|reset to) (\w+)/.exec(result.text ?? "")?.[1] ?? heard.leadColor;
    refresh($);
    return result;
  });

  on("ui.render", { surface: "terminal", component: "AgentRow" }, async ($, e, next) => {
    // A teammate in a pane of its own causes no other event.
    if (!isTold(e.props)) refresh($);
    const badge = answered.agents.get(e.props.id);
    // A body from the person's own settings may not begin with the name.
    const name = e.props.body === undefined ? `${e.props.name ?? e.props.type} ` : "";
    return paint($, e, await next(e), badge, { word: (badge?.mark || " ") + name, top: 0, left: 0, indent: name ? 1 : 2 });
  });

  on("ui.render", { surface: "terminal", component: "ToolUse", props: { tool: "Agent" } }, async ($, e, next) => {
    const call = /** @type {{ input: { subagent_type?: string, name?: string }, output?: { agentId?: string } }} */ (e.props);
    const type = call.input.subagent_type || "general-purpose";
    const id = call.output?.agentId;
    const badge = id ? recall($, { id, aliases: [e.requestId], type, name: call.input.name }) : answered.agents.get(e.requestId);
    return paint($, e, await next(e), badge, { word: type === "general-purpose" ? "Agent" : type, top: 1, left: 2 });
  });

  on(
    "ui.render",
    { surface: "terminal", component: "UserMessage", props: { origin: { kind: "task-notification" }, text: /^Agent / } },
    async ($, e, next) => paint($, e, await next(e), answered.agents.get(e.props.task?.id ?? ""), { word: "Agent", top: 1, left: 2 }),
  );

  on("ui.render", { surface: "terminal", component: "UserMessage", props: { from: { name: /./ } } }, async ($, e, next) => {
    const sender = (await $.agent.list()).findLast((agent) => agent.name === e.props.from?.name);
    const badge = answered.agents.get(sender?.id ?? "");
    if (!badge) return next(e);
    const { Box } = $.ui.resolve(e);
    return Box({ flexDirection: "column", children: [await next(e), tag($, e, badge)] });
  });

  on("ui.render", { surface: "terminal", component: "TurnDuration" }, async ($, e, next) => {
    const badges = (e.props.waitingFor?.agents ?? []).flatMap(({ id }) => answered.agents.get(id) ?? []);
    if (badges.length === 0) return next(e);
    const { Box } = $.ui.resolve(e);
    const tags = Box({ paddingLeft: 2, columnGap: 1, flexWrap: "wrap", children: badges.map((badge) => tag($, e, badge)) });
    return Box({ flexDirection: "column", children: [await next(e), tags] });
  });

  on("ui.render", { surface: "terminal", component: "Ask" }, async ($, e, next) => {
    const id = askers.get(e.props.tool_use_id) ?? "";
    if (id !== asking || !heard.waiting.has(id)) {
      // Prompts show one at a time, so the one before has been answered.
      heard.waiting.delete(asking);
      heard.waiting.add((asking = id));
      refresh($);
    }
    const badge = answered.agents.get(id);
    if (!badge) return next(e);
    const { Box } = $.ui.resolve(e);
    const task = (await $.agent.list()).find((agent) => agent.id === id)?.description;
    return Box({ flexDirection: "column", children: [Box({ marginTop: 1, paddingLeft: 1, children: tag($, e, badge, task) }), await next(e)] });
  });

  on("ui.render", { surface: "terminal", component: "AbovePrompt" }, async ($, e, next) => {
    const badge = answered.agents.get(e.props.view.agentId ?? "");
    return badge && !e.props.hasSurvey ? tag($, e, badge) : next(e);
  });

  on("ui.render", { surface: "terminal", component: "StatusLine" }, async ($, e, next) => {
    const { folder } = answered;
    if (!folder) return next(e);
    const { Box, Text } = $.ui.resolve(e);
    const badge = Box({ flexShrink: 0, columnGap: 1, children: [highlight($, e, folder, ` ${folder.mark} `), Text({ children: folder.label })] });
    return Box({ columnGap: 2, children: [badge, await next(e)] });
  });
}
