// Written by "agenthue install". The program chooses the colours, and this only paints them.
import { command } from "./command.js";

/** @typedef {import("claude-code").EngineInterface} Engine */
/** @typedef {import("claude-code").RenderElement} Element */
/** @typedef {import("claude-code").RenderInput<import("claude-code").RenderComponent, "terminal">} Site */
/** @typedef {{ style: import("claude-code").TextProps, mark: string, label: string }} Badge */

/**
 * By an agent's id, the id of the call that started it, or a folder. A key without a badge has been asked about.
 * @type {Map<string, Badge | undefined>}
 */
const badges = new Map();

/** Questions go one at a time, since one answer covers every agent so far. */
let queue = Promise.resolve();

/** A bound on the questions that are asked again, should a host abort them all. */
let retriesLeft = 50;

/**
 * The host aborts a program when it drops the drawing that started it. The next drawing then asks again.
 * @param {Engine} $
 * @param {string} key
 * @param {unknown} error
 */
function askAgainIfAborted($, key, error) {
  if (!String(error).endsWith(" aborted") || retriesLeft-- <= 0) return;
  badges.delete(key);
  $.ui.invalidate("ui.render");
}

/**
 * Asks about a new key, but never waits: until the answer comes, if it does, the host draws as usual.
 * @param {Engine} $
 * @param {string} key
 * @param {string} [folder] to ask about, in place of the agents
 * @returns {Badge | undefined}
 */
function badgeOf($, key, folder) {
  if (!badges.has(key)) {
    badges.set(key, undefined);
    queue = queue
      .then(() => ask($, key, folder))
      .catch((error) => askAgainIfAborted($, key, error))
      .catch(() => {});
  }
  return badges.get(key);
}

/**
 * @param {Engine} $
 * @param {string} key
 * @param {string} [folder]
 * @returns {Promise<void>}
 */
async function ask($, key, folder) {
  const { transcriptPath, isScreenReader } = await $.session.info();
  if (badges.get(key) || isScreenReader) return;
  const fields = ["folder", "transcriptPath", "agents", "id", "teammateId", "type", "name", "startTime"];
  const stdin = JSON.stringify({ folder, transcriptPath, agents: await $.agent.list() }, fields);
  const { stdout } = await $.process.run(command, { stdin, cwd: await $.session.root(), timeoutMs: 10_000 });
  for (const [answered, badge] of Object.entries(JSON.parse(stdout).badges)) badges.set(answered, badge);
  $.ui.invalidate("ui.render");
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
  const { Box, Text } = $.ui.resolve(site);
  const overlay = Box({ position: "absolute", top, left, children: Text({ ...badge.style, children: word }) });
  return Box({ flexDirection: "column", flexGrow: 1, paddingLeft: indent ?? 0, children: [drawing, overlay] });
}

/**
 * @param {import("claude-code").On} on
 * @returns {void}
 */
export function register(on) {
  on("ui.render", { surface: "terminal", component: "AgentRow" }, async ($, e, next) => {
    const badge = badgeOf($, e.props.id);
    // The host cuts a long name short, and a body from the person's own settings may not begin with it.
    const name = e.props.body === undefined ? `${e.props.name ?? e.props.type} `.slice(0, 22) : "";
    return paint($, e, await next(e), badge, { word: badge?.mark + name, top: 0, left: 0, indent: name ? 1 : 2 });
  });

  on("ui.render", { surface: "terminal", component: "ToolUse", props: { tool: "Agent" } }, async ($, e, next) => {
    const call = /** @type {{ input: { subagent_type?: string }, output?: { agentId?: string } }} */ (e.props);
    // A call that has no result may have started no agent yet.
    const badge = call.output && !e.props.isErrored ? badgeOf($, call.output.agentId ?? e.requestId) : badges.get(e.requestId);
    const type = call.input.subagent_type || "general-purpose";
    return paint($, e, await next(e), badge, { word: type === "general-purpose" ? "Agent" : type, top: 1, left: 2 });
  });

  on(
    "ui.render",
    { surface: "terminal", component: "UserMessage", props: { origin: { kind: "task-notification" }, text: /^Agent / } },
    async ($, e, next) => paint($, e, await next(e), badges.get(e.props.task?.id ?? ""), { word: "Agent", top: 1, left: 2 }),
  );

  on("ui.render", { surface: "terminal", component: "StatusLine" }, async ($, e, next) => {
    const folder = await $.session.root();
    const badge = badgeOf($, folder, folder);
    if (!badge) return next(e);
    const { Box, Text } = $.ui.resolve(e);
    const label = Box({ flexShrink: 0, children: Text({ ...badge.style, children: `${badge.mark}${badge.label} ` }) });
    return Box({ columnGap: 1, children: [label, await next(e)] });
  });
}
