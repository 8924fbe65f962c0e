/** @jsxImportSource @opentui/solid */
// Written by "agenthue install". It fits the view to opencode 1.
import { createEffect, createMemo, createRoot, createSignal } from "solid-js";
import { createView } from "./view.jsx";

/** @typedef {import("@opencode-ai/plugin/tui").TuiPluginApi} Api */
/** @typedef {import("./ask.js").Status} Status */

/**
 * Version 1 has no list of a session's children, so this keeps one.
 * @param {Api} api
 * @returns {import("./view.jsx").Host}
 */
function hostOf(api) {
  const { session: state } = api.state;
  /** @type {Map<string, { info: import("@opencode-ai/sdk/v2").Session, isNew: boolean, failure?: Status }>} */
  const children = new Map();
  const [changed, setChanged] = createSignal(undefined, { equals: false });

  /** @type {(info: import("@opencode-ai/sdk/v2").Session, isNew: boolean) => void} */
  const add = (info, isNew) => {
    if (!info.parentID || children.has(info.id)) return;
    children.set(info.id, { info, isNew });
    setChanged();
  };
  /** @type {(id: string | undefined, failure?: Status) => void} */
  const setFailure = (id, failure) => {
    const child = children.get(id ?? "");
    if (!child || child.failure === failure) return;
    child.failure = failure;
    setChanged();
  };
  api.event.on("session.created", ({ properties }) => add(properties.info, true));
  api.event.on("session.error", ({ properties }) => setFailure(properties.sessionID, properties.error?.name === "MessageAbortedError" ? "stopped" : "failed"));
  api.event.on("session.status", ({ properties }) => properties.status.type === "busy" && setFailure(properties.sessionID));

  /** @type {(id: string) => string | undefined} */
  const rootOf = (id) => {
    const info = state.get(id) ?? children.get(id)?.info;
    return info?.parentID ? rootOf(info.parentID) : info?.id;
  };
  const shown = () => (api.route.current.name === "session" ? String(api.route.current.params?.sessionID) : undefined);

  // A run that is resumed has agents from before.
  const shownRoot = createMemo(() => rootOf(shown() ?? ""));
  createEffect(() => {
    const sessionID = shownRoot();
    if (!sessionID) return;
    api.client.session.children({ sessionID }).then(({ data }) => data?.forEach((info) => add(info, false))).catch(() => {});
  });

  /** @type {(id: string) => Status} */
  const statusOf = (id) => {
    const activity = state.status(id)?.type;
    if (state.permission(id).length > 0) return "waiting";
    // A new session has no status until it begins.
    return (activity ? activity !== "idle" : children.get(id)?.isNew) ? "running" : (children.get(id)?.failure ?? "done");
  };

  return {
    shown,
    rootOf,
    familyOf(root) {
      changed();
      const agents = [...children.values()].map(({ info }) => info).filter(({ id }) => rootOf(id) === root);
      agents.sort((a, b) => a.time.created - b.time.created);
      return [{ id: root, agent: undefined, title: "" }, ...agents].map(({ id, agent, title }) => ({
        id,
        type: agent,
        title: title.replace(/ \(@.* subagent\)$/, ""),
        status: statusOf(id),
        needsYou: state.permission(id).length + state.question(id).length > 0,
      }));
    },
    folderOf: (root) => state.get(root ?? "")?.directory || api.state.path.directory || process.cwd(),
    pid: () => process.pid,
    mode: () => api.theme.mode(),
    colors: () => ({ text: api.theme.current.text, muted: api.theme.current.textMuted, warning: api.theme.current.warning }),
    renderer: api.renderer,
    open: (sessionID) => api.route.navigate("session", { sessionID }),
  };
}

/** @type {(api: Api) => Promise<void>} */
export async function tui(api) {
  const { Folder, Strip, Sidebar } = createRoot((dispose) => {
    api.lifecycle.onDispose(dispose);
    return createView(hostOf(api));
  });
  api.slots.register({
    order: 150, // after Context, in the sidebar
    slots: {
      home_prompt_right: () => <Folder />,
      session_prompt_right: () => <Folder />,
      sidebar_content: () => <Sidebar />,
      app_bottom: () => <box paddingLeft={2} paddingRight={2} flexShrink={0}><Strip /></box>,
    },
  });
}
