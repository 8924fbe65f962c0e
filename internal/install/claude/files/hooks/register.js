// Written by "agenthue install". The program chooses the colours, and this only paints them.
import { answered, heard, isTold, refresh } from "./badges.js";
import { askers, listen, notePrompt } from "./events.js";

/** @typedef {import("claude-code").EngineInterface} Engine */
/** @typedef {import("claude-code").On} On */
/** @typedef {import("claude-code").RenderElement} Element */
/** @typedef {import("claude-code").RenderInput<import("claude-code").RenderComponent, "terminal">} Site */
/** @typedef {import("./badges.js").Badge} Badge */

/** The widest that a badge in the panel may be. The host cuts a name at 28 columns, and the badge has one on each side. */
const nameColumn = 30;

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
 * Returns the end of a label such as "Explore 2", with its space, or "".
 * @param {Badge | undefined} badge
 * @returns {string}
 */
function numberOf(badge) {
  return / \d+$/.exec(badge?.label ?? "")?.[0] ?? "";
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
 * Adds a line of badges under the host's own drawing.
 * @param {Engine} $
 * @param {Site} site
 * @param {Element} drawing
 * @param {Badge[]} badges
 * @returns {Element}
 */
function withTags($, site, drawing, badges) {
  const { Box } = $.ui.resolve(site);
  const tags = Box({ paddingLeft: 2, columnGap: 1, flexWrap: "wrap", children: badges.map((badge) => tag($, site, badge)) });
  return Box({ flexDirection: "column", children: [drawing, tags] });
}

/**
 * Paints a word over the host's own drawing of it, so that all the rest stays the host's.
 * @param {Engine} $
 * @param {Site} site
 * @param {Element} drawing
 * @param {Badge | undefined} badge
 * @param {string} word that follows the bullet of a row in the conversation
 * @returns {Element}
 */
function paint($, site, drawing, badge, word) {
  if (!badge) return drawing;
  const { Box } = $.ui.resolve(site);
  const overlay = Box({ position: "absolute", top: 1, left: 2, children: highlight($, site, badge, word) });
  return Box({ flexDirection: "column", flexGrow: 1, children: [drawing, overlay] });
}

/**
 * Draws the agent that asks for permission for a call, for as long as it waits.
 * @param {Engine} $
 * @param {Site} site
 * @param {string} call
 * @returns {Promise<Element | undefined>}
 */
async function drawAsker($, site, call) {
  const id = askers.get(call) ?? "";
  const badge = answered.agents.get(id);
  if (!badge || !heard.waiting.has(id)) return undefined;
  const task = (await $.agent.list()).find((agent) => agent.id === id)?.description;
  const { Box } = $.ui.resolve(site);
  return Box({ marginTop: 1, paddingLeft: 2, children: tag($, site, badge, `asks for permission${task ? ` · ${task}` : ""}`) });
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
  listen(on);

  on("ui.render", { surface: "terminal", component: "AgentRow" }, async ($, e, next) => {
    // A teammate in a pane of its own causes no other event.
    if (!isTold(e.props)) refresh($);
    const badge = answered.agents.get(e.props.id);
    if (!badge) return next(e);
    const { Box, Text } = $.ui.resolve(e);
    // A body from the person's own settings may not begin with the name.
    if (e.props.body !== undefined) return Box({ columnGap: 1, children: [highlight($, e, badge, badge.mark || " "), await next(e)] });
    // The host's row moves right, to make room for the widest number. The badge then covers the host's name.
    const name = e.props.name ?? e.props.type;
    const number = badge.label.startsWith(name) ? numberOf(badge) : "";
    const room = e.props.rowIds.reduce((widest, id) => Math.max(widest, numberOf(answered.agents.get(id)).length), 0);
    const words = [highlight($, e, badge, `${badge.mark || " "}${name}${number} `), " ".repeat(Math.max(0, room - number.length))];
    const overlay = Box({ position: "absolute", top: 0, left: 0, width: nameColumn + room, children: Text({ wrap: "truncate-end", children: words }) });
    return Box({ flexDirection: "column", flexGrow: 1, paddingLeft: 1 + room, children: [await next(e), overlay] });
  });

  on("ui.render", { surface: "terminal", component: "ToolUse", props: { tool: "Agent" } }, async ($, e, next) => {
    const call = /** @type {{ input: { subagent_type?: string, name?: string }, output?: { agentId?: string } }} */ (e.props);
    const type = call.input.subagent_type || "general-purpose";
    const id = call.output?.agentId;
    const badge = id ? recall($, { id, aliases: [e.requestId], type, name: call.input.name }) : answered.agents.get(e.requestId);
    return paint($, e, await next(e), badge, type === "general-purpose" ? "Agent" : type);
  });

  on(
    "ui.render",
    { surface: "terminal", component: "UserMessage", props: { origin: { kind: "task-notification" }, text: /^Agent / } },
    async ($, e, next) => paint($, e, await next(e), answered.agents.get(e.props.task?.id ?? ""), "Agent"),
  );

  on("ui.render", { surface: "terminal", component: "UserMessage", props: { from: { name: /./ } } }, async ($, e, next) => {
    const sender = (await $.agent.list()).findLast((agent) => agent.name === e.props.from?.name);
    const badge = answered.agents.get(sender?.id ?? "");
    if (!badge) return next(e);
    // The host names the sender in several ways, so the badge goes below them.
    return withTags($, e, await next(e), [badge]);
  });

  on("ui.render", { surface: "terminal", component: "TurnDuration" }, async ($, e, next) => {
    const badges = (e.props.waitingFor?.agents ?? []).flatMap(({ id }) => answered.agents.get(id) ?? []);
    return badges.length > 0 ? withTags($, e, await next(e), badges) : next(e);
  });

  on("ui.render", { surface: "terminal", component: "Ask" }, async ($, e, next) => {
    const call = e.props.tool_use_id;
    const isFullscreen = e.viewport?.isFullscreen;
    // Full screen, the prompt has no room for a badge once the conversation fills the view. The conversation's last row has.
    if (notePrompt($, call) && isFullscreen) $.clock.after(0, () => $.ui.place({ id: call }).catch(() => {}));
    const asker = isFullscreen ? undefined : await drawAsker($, e, call);
    const { Box } = $.ui.resolve(e);
    return asker ? Box({ flexDirection: "column", children: [asker, await next(e)] }) : next(e);
  });

  on("ui.render", { surface: "terminal", component: "Placed" }, async ($, e, next) => (await drawAsker($, e, e.props.id)) ?? next(e));

  on("ui.render", { surface: "terminal", component: "AbovePrompt" }, async ($, e, next) => {
    const badge = answered.agents.get(e.props.view.agentId ?? "");
    if (!badge || e.props.hasSurvey) return next(e);
    const { Box } = $.ui.resolve(e);
    return Box({ paddingLeft: 2, children: tag($, e, badge) });
  });

  on("ui.render", { surface: "terminal", component: "StatusLine" }, async ($, e, next) => {
    const { folder } = answered;
    if (!folder) return next(e);
    const { Box, Text } = $.ui.resolve(e);
    const badge = Box({ flexShrink: 0, columnGap: 1, children: [highlight($, e, folder, ` ${folder.mark} `), Text({ children: folder.label })] });
    return Box({ columnGap: 2, children: [badge, await next(e)] });
  });
}
