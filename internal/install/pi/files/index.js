// Written by "agenthue install". The program chooses the colours, and this only draws them.
import { truncateToWidth, visibleWidth } from "@earendil-works/pi-tui";
import { Badges, isAtWork } from "./ask.js";
import { scopedTool, Team, unscopedTool } from "./team.js";

/** @typedef {import("@earendil-works/pi-coding-agent").Theme} Theme */
/** @typedef {import("@earendil-works/pi-tui").Component} Component */

/** The most lines that the list takes from the screen. */
const listHeight = 8;

/**
 * A task is the model's text, so it may hold line feeds and escape sequences.
 * @param {Theme} theme
 * @param {unknown} task
 * @returns {string}
 */
const drawTask = (theme, task) => theme.fg("muted", String(task ?? "").slice(0, 300).replace(/[\s\p{Cc}]+/gu, " "));

/**
 * @param {(width: number) => string[]} render
 * @returns {Component}
 */
const component = (render) => ({ render, invalidate() {} });

/**
 * @param {import("@earendil-works/pi-coding-agent").ExtensionAPI} pi
 * @returns {void}
 */
export default function agenthue(pi) {
  const team = new Team();
  const badges = new Badges(redraw);

  /** @type {import("@earendil-works/pi-coding-agent").ExtensionContext | undefined} only of a session on the screen */
  let context;
  /** @type {import("@earendil-works/pi-tui").TUI | undefined} */
  let screen;
  /** @type {Map<string, () => void>} redraws a call, by its id */
  const headers = new Map();
  /** @type {import("./ask.js").Status} */
  let leadStatus = "idle";
  let colors = "";

  /** @type {(theme: Theme) => { background: string, depth: number }} */
  const colorsOf = (theme) => ({ background: theme.appearance, depth: theme.getColorMode() === "truecolor" ? 24 : 8 });

  /**
   * @param {boolean} [ended]
   * @returns {void}
   */
  function report(ended) {
    if (!context) return;
    const { cwd, sessionManager: session, ui } = context;
    const run = { host: "pi", folder: cwd, run: session.getSessionId(), path: session.getSessionFile(), pid: process.pid, ended };
    const agents = [...team.members.values()].map(({ id, aliases, type, name, status }) => ({ id, aliases, type, name, status }));
    colors = JSON.stringify(colorsOf(ui.theme));
    void badges.update({ ...run, ...colorsOf(ui.theme) }, [{ id: "lead", status: leadStatus }, ...agents]);
    if (badges.folder) screen?.requestRender();
  }

  /** @type {Map<string, string>} each call's badges as last drawn, since redrawing every old call would be slow */
  const drawnHeaders = new Map();

  /** @type {(call: string) => string} */
  const badgesOf = (call) => team.startedBy(call).map(({ id }) => badges.agents.get(id)?.drawn).join();

  /** @returns {void} */
  function redraw() {
    context?.ui.setStatus("agenthue", badges.folder?.drawn);
    for (const [call, redrawHeader] of headers) {
      if (drawnHeaders.get(call) !== badgesOf(call)) redrawHeader();
    }
    screen?.requestRender();
  }

  /**
   * @param {number} width
   * @returns {string[]}
   */
  function drawList(width) {
    if (!context) return [];
    const { theme } = context.ui;
    // pi has no event for a change of theme, but it does draw again.
    if (JSON.stringify(colorsOf(theme)) !== colors) report();
    const rows = [...team.members.values()].filter(isAtWork).flatMap((member) => {
      const badge = badges.agents.get(member.id);
      return badge ? { ...member, badge } : [];
    });
    const shown = rows.slice(0, rows.length > listHeight ? listHeight - 1 : listHeight);
    const labelWidth = Math.max(...shown.map(({ badge }) => visibleWidth(badge.drawn)));
    const lines = shown.map(({ badge, task, status, isQueued }) => {
      const state = theme.fg("dim", ` · ${isQueued ? "queued" : status}`);
      const start = ` ${badge.dot} ${badge.drawn}${" ".repeat(labelWidth - visibleWidth(badge.drawn))}  ${drawTask(theme, task)}`;
      return truncateToWidth(start, Math.max(width - visibleWidth(state), 1), "…") + state;
    });
    if (shown.length < rows.length) lines.push(theme.fg("dim", ` +${rows.length - shown.length} more`));
    return lines.length === 0 ? [] : [...lines.map((line) => truncateToWidth(line, width, "…")), ""];
  }

  // The scoped extension's header is the agent's type and task, so ours replaces it. The other says more, so ours go below it.
  pi.registerToolRenderer?.((tool, next) => {
    const theirs = next();
    const renderCall = theirs?.renderCall;
    if ((tool !== scopedTool && tool !== unscopedTool) || !renderCall) return theirs;
    return {
      ...theirs,
      renderCall(args, theme, row) {
        headers.set(row.toolCallId, row.invalidate);
        drawnHeaders.set(row.toolCallId, badgesOf(row.toolCallId));
        const header = renderCall(args, theme, { ...row, lastComponent: undefined });
        // A badge ends with a reset, which would take the row's tint from the rest of the line.
        const tint = theme.getBgAnsi(row.isPartial ? "toolPendingBg" : row.isError ? "toolErrorBg" : "toolSuccessBg");
        const lines = team.startedBy(row.toolCallId).flatMap(({ id, task }) => {
          const badge = badges.agents.get(id);
          return badge ? `${tint}▸ ${badge.drawn}${tint}  ${drawTask(theme, task)}` : [];
        });
        if (lines.length === 0) return header;
        return component((width) => [
          ...(tool === scopedTool ? [] : header.render(width)),
          ...lines.map((line) => truncateToWidth(line, width, `${tint}…`) + tint),
        ]);
      },
    };
  });

  team.follow(pi, report);

  /** @type {(status: import("./ask.js").Status) => void} */
  const setLead = (status) => {
    leadStatus = status;
    report();
  };
  pi.on("agent_start", () => setLead("running"));
  pi.on("agent_end", () => setLead("idle"));
  // pi has no prompts for permission but its extensions'. A view such as the list of agents is "custom", and blocks nobody.
  pi.on("ui_prompt_start", ({ kind }) => void (leadStatus === "running" && kind !== "custom" && setLead("waiting")));
  pi.on("ui_prompt_end", () => void (leadStatus === "waiting" && setLead("running")));

  pi.on("session_start", (_, ctx) => {
    if (ctx.mode !== "tui") return; // Each sub-agent's session loads the extension too.
    context = ctx;
    team.recall(ctx.sessionManager.getBranch());
    ctx.ui.setWidget("agenthue", (tui) => {
      screen = tui;
      return component(drawList);
    });
    report();
  });
  pi.on("session_shutdown", ({ reason }) => {
    // When pi quits, the end of its process says as much.
    if (reason !== "reload" && reason !== "quit") report(true);
    context = undefined;
  });
}
