// Written by "agenthue install". It tells agenthue of a run's agents, and keeps the badges that come back.
import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { program } from "./program.js";

/** @typedef {"running" | "waiting" | "idle" | "done" | "failed" | "stopped"} Status */
/** @typedef {{ id: string, status: Status, aliases?: string[], type?: string, name?: string }} Agent */
/** @typedef {{ host: string, folder: string, run?: string, path?: string, pid?: number, ended?: boolean, background?: string, depth?: number }} Run */
/** @typedef {{ hex: string }} Ink */
/** @typedef {{ id?: string, aliases?: string[], label: string, mark: string, accent: Ink, fill: Ink, text: Ink, drawn: string, dot: string }} Badge */
/** @typedef {{ folder?: Badge, agents?: Badge[] }} Answer */

/**
 * @param {{ status: Status }} agent
 * @returns {boolean}
 */
export const isAtWork = ({ status }) => status === "running" || status === "waiting";

/**
 * @param {Run & { agents: Agent[] }} question
 * @returns {Promise<Answer>}
 */
async function ask(question) {
  const path = program.replace(/^~(?=\/)/, homedir);
  /** @type {string} */
  const output = await new Promise((resolve, reject) => {
    const child = execFile(path, ["shim"], { timeout: 10_000, maxBuffer: 1 << 26, windowsHide: true }, (error, stdout) =>
      error ? reject(error) : resolve(stdout),
    );
    // A program that does not start closes the pipe, and an error with no listener would end the host.
    child.stdin?.on("error", () => {}).end(JSON.stringify(question));
  });
  return JSON.parse(output);
}

/** The badges of one run. Nothing waits for them: until an answer comes, if it does, there are none. */
export class Badges {
  /** @type {Badge | undefined} */
  folder;

  /** @type {Map<string, Badge>} by an agent's id or alias */
  agents = new Map();

  /** What agenthue has been told, as JSON. */
  #told = { run: "", agents: new Set() };

  /** The last question, which is not repeated if it fails. */
  #asked = "";

  /** @type {{ run: Run, agents: Agent[] } | undefined} */
  #next;

  #isAsking = false;
  #onAnswer;

  /** @param {() => void} onAnswer */
  constructor(onAnswer) {
    this.#onAnswer = onAnswer;
  }

  /**
   * Gives the whole state of the run. Questions go one at a time, and have only what has changed.
   * @param {Run} run
   * @param {Agent[]} agents oldest first
   * @returns {Promise<void>} which never fails
   */
  async update(run, agents) {
    this.#next = { run, agents };
    if (this.#isAsking) return;
    this.#isAsking = true;
    while (this.#next) {
      const state = this.#next;
      this.#next = undefined;
      await this.#askAbout(state.run, state.agents).catch(() => {});
    }
    this.#isAsking = false;
  }

  /**
   * @param {Run} run
   * @param {Agent[]} agents
   * @returns {Promise<void>}
   */
  async #askAbout(run, agents) {
    const now = { run: JSON.stringify(run), agents: new Set(agents.map((agent) => JSON.stringify(agent))) };
    // With another background or depth, every badge changes.
    const isSameRun = now.run === this.#told.run;
    const isNews = (/** @type {Agent} */ agent) => !isSameRun || !this.#told.agents.has(JSON.stringify(agent));
    // Every answer has the agents at work, and agenthue stores no names.
    const question = { ...run, agents: agents.filter((agent) => isNews(agent) || (agent.name && isAtWork(agent))) };
    if ((isSameRun && !agents.some(isNews)) || JSON.stringify(question) === this.#asked) return;
    this.#asked = JSON.stringify(question);

    const answer = await ask(question);
    this.#told = now;
    this.folder = answer.folder;
    for (const badge of answer.agents ?? []) {
      for (const id of [badge.id ?? "", ...(badge.aliases ?? [])]) this.agents.set(id, badge);
    }
    this.#onAnswer();
  }
}
