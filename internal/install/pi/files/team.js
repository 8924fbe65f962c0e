// Written by "agenthue install". It follows the agents that pi's two extensions for sub-agents start.

/** @typedef {import("@earendil-works/pi-coding-agent").ExtensionAPI} Pi */
/** @typedef {import("./ask.js").Status} Status */
/** @typedef {import("./ask.js").Agent & { task?: string, isQueued?: boolean }} Member */

/**
 * What the extensions say of an agent or a call. They declare no types for it.
 * @typedef {Record<string, any>} Details
 */

/** The tools of `@tintinweb/pi-subagents`, and of the unscoped `pi-subagents`. */
export const scopedTool = "Agent";
export const unscopedTool = "subagent";

/**
 * @param {string} word
 * @returns {Status}
 */
function statusOf(word) {
  if (/^(queued|pending|running|background)$/.test(word)) return "running";
  if (/^(complete|completed|steered)$/.test(word)) return "done";
  return /^(error|failed)$/.test(word) ? "failed" : "stopped";
}

/**
 * The id that agenthue gives an agent of the scoped extension, whose own session has no more of it.
 * @param {string} id
 * @returns {string}
 */
const shortId = (id) => id.slice(0, 8);

export class Team {
  /** @type {Map<string, Member>} by id, oldest first */
  members = new Map();

  /** @type {Map<string, Set<string>>} the ids of the agents that each call has started */
  #started = new Map();

  /** @type {Map<string, Details>} the arguments of the calls that have not returned, by their ids */
  #calls = new Map();

  /** @type {Map<string, { call: string, task: string }>} the tasks of the unscoped extension's workflows */
  #launches = new Map();

  /**
   * @param {string} call
   * @returns {Member[]}
   */
  startedBy(call) {
    return [...(this.#started.get(call) ?? [])].flatMap((id) => this.members.get(id) ?? []);
  }

  /**
   * Listens to pi and to both extensions.
   * @param {Pi} pi
   * @param {() => void} onChange
   * @returns {void}
   */
  follow(pi, onChange) {
    /** @type {<T>(handle: (event: T) => unknown) => (event: T) => void} */
    const thenReport = (handle) => (event) => {
      handle(event);
      onChange();
    };
    /** @type {(channel: string, handle: (details: Details) => unknown) => void} */
    const listen = (channel, handle) => void pi.events.on(channel, thenReport((details) => handle(/** @type {Details} */ (details))));

    pi.on("tool_execution_start", (e) => this.#call(e.toolName, e.toolCallId, e.args, e.parentToolCallId));
    pi.on("tool_execution_update", (e) => {
      if (e.toolName === unscopedTool && this.#addForeground(e.toolCallId, e.partialResult?.details)) onChange();
    });
    pi.on("tool_execution_end", (e) => {
      if (this.#return(e.toolName, e.toolCallId, e.result?.details, e.isError)) onChange();
    });
    listen("subagents:started", (agent) => this.#addScoped(agent));
    listen("subagents:completed", (agent) => this.#end(shortId(agent.id), agent.status));
    listen("subagents:failed", (agent) => this.#end(shortId(agent.id), agent.status));
    listen("subagent:async-started", (run) => this.#addBackground(run));
    listen("subagent:async-complete", (run) => this.#end(run.id, run.state ?? (run.success ? "complete" : "failed")));
  }

  /**
   * Reads the agents of a session that is resumed. None of them is at work any more.
   * @param {import("@earendil-works/pi-coding-agent").SessionEntry[]} entries
   * @returns {void}
   */
  recall(entries) {
    for (const entry of entries) {
      if (entry.type === "custom" && entry.customType === "subagents:record") {
        const record = /** @type {Details} */ (entry.data);
        this.#end(shortId(record.id), record.status);
      } else if (entry.type === "message" && entry.message.role === "toolResult") {
        const { toolName, toolCallId, details, isError } = entry.message;
        this.#return(toolName, toolCallId, /** @type {Details} */ (details), isError);
      } else if (entry.type === "message" && entry.message.role === "assistant") {
        for (const part of entry.message.content) {
          if (part.type === "toolCall") this.#call(part.name, part.id, part.arguments);
        }
      }
    }
    for (const member of this.members.values()) {
      if (member.status === "running") member.status = "done";
    }
    this.#calls.clear();
  }

  /**
   * @param {string} tool
   * @param {string} call
   * @param {Details} args
   * @param {string} [parent]
   * @returns {void}
   */
  #call(tool, call, args, parent) {
    if (tool === scopedTool || tool === unscopedTool) this.#calls.set(call, args);
    if (tool === "subagent_launch" && parent) this.#launches.set(`${args.workflowRunId}/${args.key}`, { call: parent, task: args.task });
  }

  /**
   * @param {string} tool
   * @param {string} call
   * @param {Details | undefined} details
   * @param {boolean} isError
   * @returns {boolean} whether the call may have started an agent
   */
  #return(tool, call, details, isError) {
    const args = this.#calls.get(call);
    if (!args) return false;
    if (tool === scopedTool && details?.agentId) {
      const id = shortId(details.agentId);
      this.#started.delete(call); // It may have been matched wrongly, with a twin of this agent.
      this.#add(call, { id, type: details.subagentType, name: args.name, task: args.description, aliases: [call], isQueued: true });
      // An agent in the background may end before its call returns.
      if (details.status !== "background") this.#end(id, details.status);
    } else if (tool === unscopedTool && details?.asyncId) {
      if (details.mode === "single") this.#add(call, { id: details.asyncId, type: args.agent, task: args.task, aliases: [call] });
    } else {
      this.#addForeground(call, details);
      for (const child of details?.workflowChildren?.children ?? []) {
        if (!child.runId) continue;
        this.#add(call, { id: child.runId, type: child.agent });
        this.#end(child.runId, child.state);
      }
      for (const member of this.startedBy(call)) {
        if (member.status === "running" && details?.mode !== "workflow") member.status = isError ? "failed" : "done";
      }
    }
    this.#calls.delete(call);
    return true;
  }

  /**
   * The event names no call, so the agent's is the oldest open one that fits it.
   * @param {Details} agent
   * @returns {void}
   */
  #addScoped({ id, type, description }) {
    const known = this.members.get(shortId(id));
    if (known) Object.assign(known, { status: "running", isQueued: false });
    const [call, args] = (!known && [...this.#calls].find(([call, args]) => !this.#started.has(call) && args.description === description)) || [];
    this.#add(call, { id: shortId(id), type, name: args?.name, task: description, aliases: call ? [call] : [] });
  }

  /**
   * @param {string} call
   * @param {Details | undefined} details
   * @returns {boolean} whether the agent is new
   */
  #addForeground(call, details) {
    const args = this.#calls.get(call);
    if (!args?.agent || details?.mode !== "single" || !details.runId || this.members.has(details.runId)) return false;
    this.#add(call, { id: details.runId, type: args.agent, task: args.task, aliases: [call] });
    return true;
  }

  /**
   * A workflow is not an agent, and each of its agents starts as a run of its own.
   * @param {Details} run
   * @returns {void}
   */
  #addBackground({ id, mode, agent, toolCallId, parentWorkflowRunId, workflowKey }) {
    if (mode !== "single") return;
    const launch = this.#launches.get(`${parentWorkflowRunId}/${workflowKey}`);
    if (launch) this.#add(launch.call, { id, type: agent, task: launch.task });
    else this.#add(toolCallId, { id, type: agent, task: this.#calls.get(toolCallId)?.task, aliases: toolCallId ? [toolCallId] : [] });
  }

  /**
   * @param {string | undefined} call
   * @param {Omit<Member, "status">} agent
   * @returns {void}
   */
  #add(call, agent) {
    if (!this.members.has(agent.id)) this.members.set(agent.id, { ...agent, status: "running" });
    if (call) this.#started.set(call, (this.#started.get(call) ?? new Set()).add(agent.id));
  }

  /**
   * @param {string} id
   * @param {string} word the extension's, for how the agent stands
   * @returns {void}
   */
  #end(id, word) {
    const member = this.members.get(id);
    if (member) Object.assign(member, { status: statusOf(word), isQueued: false });
  }
}
