/** @jsxImportSource @opentui/solid */
// Written by "agenthue install". The program chooses the colours, and this only draws them.
import { createEffect, createMemo, createSignal, For, Show } from "solid-js";
import { Badges, isAtWork } from "./ask.js";

/** @typedef {import("@opentui/solid").JSX.Element} Element */
/** @typedef {import("@opentui/core").RGBA} Color */
/** @typedef {import("./ask.js").Badge} Badge */

/**
 * An agent, or a run's lead. It is "waiting" only for permission, and `needsYou` for a question too.
 * @typedef {{ id: string, type?: string, title?: string, status: import("./ask.js").Status, needsYou: boolean }} Session
 */

/**
 * What the two versions of opencode each tell in their own way. Solid tracks what the functions read.
 * @typedef {object} Host
 * @property {() => string | undefined} shown the id of the session on the screen
 * @property {(id: string) => string | undefined} rootOf
 * @property {(root: string) => Session[]} familyOf the lead and its agents, oldest first
 * @property {(root?: string) => string} folderOf
 * @property {() => number | undefined} pid of the process in which agents run
 * @property {() => "dark" | "light"} mode
 * @property {() => { text: Color, muted: Color, warning: Color }} colors
 * @property {import("@opentui/core").CliRenderer} renderer
 * @property {(id: string) => void} open
 */

/**
 * Keeps agenthue told of each run that has been on the screen, and returns the parts to draw.
 * @param {Host} host
 * @returns {Record<"Folder" | "Strip" | "Sidebar", () => Element>}
 */
export function createView(host) {
  const [answered, setAnswered] = createSignal(undefined, { equals: false });
  const shownRoot = createMemo(() => host.rootOf(host.shown() ?? "") ?? "");

  /** @type {Map<string, Badges>} by the lead's session. The home screen is "". */
  const runs = new Map();

  createEffect(() => {
    if (!runs.has(shownRoot())) runs.set(shownRoot(), new Badges(setAnswered));
    for (const [root, badges] of runs) {
      const { capabilities } = host.renderer;
      const colors = { background: host.mode(), depth: capabilities?.rgb === false ? 8 : 24 };
      const agents = (root ? host.familyOf(root) : []).map(({ id, type, status }) =>
        id === root ? { id: "lead", status: isAtWork({ status }) ? status : "idle" } : { id, type, status },
      );
      void badges.update({ host: "opencode", folder: host.folderOf(root), run: root, pid: host.pid(), ...colors }, agents);
    }
  });

  const badges = () => (answered(), runs.get(shownRoot()));
  const family = createMemo(() => (shownRoot() ? host.familyOf(shownRoot()) : []));

  // Finished agents are left out, since their colours may have gone to others.
  const rows = createMemo(() =>
    family().flatMap((session) => {
      const badge = badges()?.agents.get(session.id);
      return badge && (isAtWork(session) || session.id === host.shown()) ? { ...session, badge } : [];
    }),
  );

  /** @type {(props: { agent: Session & { badge: Badge }, children?: Element }) => Element} */
  const Agent = (props) => (
    <box flexDirection="row" gap={1} flexShrink={0} onMouseUp={() => host.open(props.agent.id)}>
      <text flexShrink={0} fg={props.agent.badge.text.hex} bg={props.agent.badge.fill.hex}>
        {` ${`${props.agent.badge.mark} ${props.agent.badge.label}`.trim()} `}
      </text>
      <Show when={props.agent.needsYou} fallback={props.children}>
        <text flexShrink={0} fg={host.colors().warning}>△ needs you</text>
      </Show>
    </box>
  );

  const Folder = () => (
    <Show when={badges()?.folder} keyed>
      {(/** @type {Badge} */ folder) => (
        <box flexDirection="row" gap={1} flexShrink={0}>
          <text fg={folder.text.hex} bg={folder.fill.hex}>{` ${folder.mark} `}</text>
          <text fg={host.colors().text}>{folder.label}</text>
        </box>
      )}
    </Show>
  );

  // The folder's badge is on the prompt, which a question hides and an agent's own session lacks.
  const isPromptHidden = () => host.shown() !== shownRoot() || family().some(({ needsYou }) => needsYou);

  return {
    Folder,
    Strip: () => (
      <box visible={rows().length > 0} flexDirection="row" flexWrap="wrap" columnGap={1} flexShrink={0}>
        <Show when={isPromptHidden()}><Folder /></Show>
        <For each={rows()}>{(agent) => <Agent agent={agent} />}</For>
      </box>
    ),
    Sidebar: () => (
      <box visible={rows().length > 0}>
        <text fg={host.colors().text}><b>Agents</b></text>
        <For each={rows()}>
          {(agent) => (
            <Agent agent={agent}>
              <text fg={host.colors().muted} wrapMode="none">{(agent.title ?? "").replace(/\p{Cc}/gu, " ")}</text>
            </Agent>
          )}
        </For>
      </box>
    ),
  };
}
