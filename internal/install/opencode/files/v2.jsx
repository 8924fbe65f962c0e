/** @jsxImportSource @opentui/solid */
// Written by "agenthue install". It fits the view to opencode 2.
import { createRoot, createSignal } from "solid-js";
import { createView } from "./view.jsx";

/** @typedef {import("@opencode/plugin/tui").Plugin.Context} Context */
/** @typedef {import("@opencode/client").SessionInfo} SessionInfo */

const outcomes = /** @type {const} */ ({ succeeded: "done", failed: "failed", interrupted: "stopped" });

/**
 * @param {Context} context
 * @returns {import("./view.jsx").Host}
 */
function hostOf(context) {
  const { session, location } = context.data;
  const started = Date.now();

  // Agents run in a service, which outlives this process, and may be started again under it.
  const [pid, setPid] = createSignal(0);
  const findService = () => void context.client.server.info().then((service) => setPid(service.pid)).catch(() => {});
  context.data.on("server.connected", findService);
  findService();

  /** @type {(info: SessionInfo) => import("./ask.js").Status} */
  const statusOf = ({ id, outcome, time }) => {
    if (session.permission.list(id)?.length) return "waiting";
    const hasYetToBegin = !outcome && !time.idle && time.created > started;
    return session.status(id) === "running" || hasYetToBegin ? "running" : outcomes[outcome ?? "succeeded"];
  };

  return {
    shown() {
      const route = context.ui.router.current();
      return route.type === "session" ? route.sessionID : undefined;
    },
    rootOf: (id) => session.get(id) && session.root(id),
    familyOf: (root) =>
      session
        .family(root)
        .flatMap((id) => session.get(id) ?? [])
        .sort((a, b) => a.time.created - b.time.created)
        .map((info) => ({
          id: info.id,
          type: info.agent,
          title: info.title,
          status: statusOf(info),
          needsYou: Boolean(session.permission.list(info.id)?.length || session.form.list(info.id)?.length),
        })),
    folderOf: (root) => (session.get(root ?? "")?.location ?? location.default()).directory,
    pid,
    mode: () => context.themeMode,
    colors: () => ({ text: context.theme.text.base, muted: context.theme.text.muted, warning: context.theme.text.feedback.warning.base }),
    renderer: context.renderer,
    open: (sessionID) => context.ui.router.navigate({ type: "session", sessionID }),
  };
}

/** @type {(context: Context) => () => void} */
export const setup = (context) =>
  createRoot((dispose) => {
    const { Folder, Strip, Sidebar } = createView(hostOf(context));
    context.ui.slot({ prepend: "prompt.footer", render: () => <Folder /> });
    context.ui.slot({ append: "session.composer.top", render: () => <Strip /> });
    context.ui.slot({ append: "sidebar.content", render: () => <Sidebar /> });
    return dispose;
  });
