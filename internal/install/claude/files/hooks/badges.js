// Written by "agenthue install". This tells agenthue which agents the host has, and keeps the badges that it answers.
import { program } from "./command.js";

/** @typedef {import("claude-code").EngineInterface} Engine */
/** @typedef {import("claude-code").AgentInfo} AgentInfo */
/** @typedef {{ hex: string, index: number }} Ink */
/** @typedef {{ id: string, aliases?: string[], label: string, mark: string, fill: Ink, text: Ink }} Badge */
/** @typedef {{ id: string, aliases?: string[], type?: string, name?: string, color?: string, status?: string }} Agent */

/** The host's words for how an agent stands, where agenthue's is not "running". */
const statuses = new Map([
  ["idle", "idle"],
  ["completed", "done"],
  ["failed", "failed"],
  ["killed", "stopped"],
]);

/** Stands for the process that runs agenthue, since the host does not tell a plugin its own id. */
const parentProcess = -1;

/** What the hooks have learnt, and the host's list of agents lacks. */
export const heard = {
  /** @type {Map<string, string>} the call that started an agent, by the agent's id */
  calls: new Map(),
  /** @type {Set<string>} the agents that wait for permission */
  waiting: new Set(),
  /** @type {Map<string, Agent>} agents that are on the screen, and not in the host's list */
  past: new Map(),
  /** How many agents are starting. Their calls are not known yet. */
  starting: 0,
  /** A run with no screen needs no badges. */
  isInteractive: false,
  /** What /color has set, or "". */
  leadColor: "",
  /** The session that /clear has ended, or "". */
  cleared: "",
};

/** What agenthue has answered. */
export const answered = {
  /** @type {Map<string, Badge>} by an agent's id, and by that of its call */
  agents: new Map(),
  /** @type {Badge | undefined} */
  folder: undefined,
};

/** @type {Map<string, Agent>} what agenthue was last told of each agent */
const told = new Map();

/** The rest of the last question. */
let toldOfSession = { run: "" };

/** Questions go one at a time. */
let queue = Promise.resolve();
let isQueued = false;

/**
 * Has agenthue told of whatever has changed. It never waits: until an answer comes, if one does, the host draws as usual.
 * @param {Engine} $
 * @param {number} [delay] in milliseconds
 * @returns {void}
 */
export function refresh($, delay = 0) {
  // Under a timer the question outlives the event that caused it, which the host may abort.
  $.clock.after(delay, () => {
    if (isQueued || !heard.isInteractive) return;
    isQueued = true;
    queue = queue.then(() => ask($)).catch(() => {});
  });
}

/**
 * Forgets a session that the host has left. Agents that work on are still in the host's list.
 * @param {string} cleared the session's id, if /clear has ended it
 * @returns {void}
 */
export function leaveSession(cleared) {
  Object.assign(heard, { cleared, leadColor: "" });
  heard.past.clear();
  told.clear();
}

/**
 * Reports whether agenthue has been told that an agent stands as the host says.
 * @param {AgentInfo} agent
 * @returns {boolean}
 */
export function isTold(agent) {
  return told.get(agent.id)?.status === statusOf(agent);
}

/**
 * @param {AgentInfo} agent
 * @returns {string}
 */
function statusOf(agent) {
  return statuses.get(agent.status) ?? (heard.waiting.has(agent.id) ? "waiting" : "running");
}

/**
 * @param {Engine} $
 * @returns {Promise<void>}
 */
async function ask($) {
  isQueued = false;
  const { transcriptPath, isScreenReader } = await $.session.info();
  const session = { host: "claude", pid: parentProcess, run: await $.session.id(), path: transcriptPath, folder: await $.session.root(), ...(await look($)) };
  const isNew = JSON.stringify(session) !== JSON.stringify(toldOfSession);
  const agents = (await listAgents($)).filter((agent) => isNew || JSON.stringify(agent) !== JSON.stringify(told.get(agent.id)));
  if (!isNew && agents.length === 0) return;

  // A failure is not tried again, so that a missing program costs one attempt for each change.
  const left = toldOfSession.run;
  toldOfSession = session;
  for (const agent of agents) told.set(agent.id, agent);
  const continues = heard.cleared === session.run ? "" : heard.cleared;
  const output = await run($, { ...session, continues, agents });
  if (left && left !== session.run) await run($, { host: session.host, run: left, ended: true });
  if (isScreenReader) return;

  /** @type {{ folder?: Badge, agents: Badge[] }} */
  const answer = JSON.parse(output);
  answered.folder = answer.folder;
  for (const badge of answer.agents) {
    // agenthue stores no names, so only the label of an agent in the question is whole.
    if (!agents.some(({ id }) => id === badge.id)) badge.label = answered.agents.get(badge.id)?.label ?? badge.label;
    for (const id of [badge.id, ...(badge.aliases ?? [])]) answered.agents.set(id, badge);
  }
  $.ui.invalidate("ui.render");
}

/**
 * @param {Engine} $
 * @param {object} question
 * @returns {Promise<string>}
 */
async function run($, question) {
  const { stdout } = await $.process.run([await expand($, program), "shim"], { stdin: JSON.stringify(question), timeoutMs: 10_000 });
  return stdout;
}

/**
 * Lists the agents as they stand: first those that have left the host's list, then the rest in the order that they started.
 * @param {Engine} $
 * @returns {Promise<Agent[]>}
 */
async function listAgents($) {
  const listed = (await $.agent.list()).toSorted((a, b) => a.startTime - b.startTime);
  /** @type {Map<string, Agent>} */
  const agents = new Map();
  for (const agent of [...heard.past.values(), ...told.values()]) {
    const hasEnded = agent.status === "failed" || agent.status === "stopped";
    if (agent.id !== "lead" && !listed.some(({ id }) => id === agent.id)) agents.set(agent.id, hasEnded ? agent : { ...agent, status: "done" });
  }
  if (heard.leadColor) agents.set("lead", { id: "lead", color: heard.leadColor });
  for (const agent of listed) {
    const { id, type, name, teammateId } = agent;
    const call = heard.calls.get(id);
    if (!call && heard.starting > 0 && !told.has(id)) continue;
    const color = told.get(id)?.color ?? (teammateId && (await teammateColor($, teammateId)));
    agents.set(id, { id, aliases: call ? [call] : [], type, name, color, status: statusOf(agent) });
  }
  return [...agents.values()];
}

/**
 * Returns the colour that the host has given a teammate, which only the team's roster has.
 * @param {Engine} $
 * @param {string} address NAME@TEAM
 * @returns {Promise<string | undefined>}
 */
async function teammateColor($, address) {
  /** @type {{ members?: { agentId: string, color?: string }[] }} */
  const roster = await readOwnFile($, `teams/${address.split("@").at(-1)}/config.json`);
  return roster.members?.find((member) => member.agentId === address)?.color;
}

/**
 * Says how the host draws now. It has 256 colours inside tmux, unless it is told otherwise.
 * @param {Engine} $
 * @returns {Promise<{ background: string, depth: number }>}
 */
async function look($) {
  let theme = String((await $.config.list()).find((row) => row.key === "theme")?.value ?? "dark");
  if (theme.startsWith("custom:")) {
    /** @type {{ base?: string }} */
    const file = await readOwnFile($, `themes/${theme.slice("custom:".length)}.json`);
    theme = file.base ?? "";
  }
  const background = /^(dark|light)/.exec(theme)?.[0] ?? "";
  if (theme.endsWith("-ansi")) return { background, depth: 4 };
  if ((await $.env.get("TMUX")) && !(await $.env.get("CLAUDE_CODE_TMUX_TRUECOLOR"))) return { background, depth: 8 };
  return { background, depth: (await $.env.get("COLORTERM")) === "truecolor" ? 24 : 0 };
}

/**
 * Reads a JSON file in the host's folder. One that cannot be read counts as empty.
 * @param {Engine} $
 * @param {string} name
 * @returns {Promise<object>}
 */
async function readOwnFile($, name) {
  const folder = (await $.env.get("CLAUDE_CONFIG_DIR")) || "~/.claude";
  try {
    return JSON.parse(await $.fs.read(await expand($, `${folder}/${name}`))) ?? {};
  } catch {
    return {};
  }
}

/**
 * @param {Engine} $
 * @param {string} path
 * @returns {Promise<string>}
 */
async function expand($, path) {
  if (!path.startsWith("~/")) return path;
  return `${(await $.env.get("HOME")) ?? (await $.env.get("USERPROFILE"))}${path.slice(1)}`;
}
