// Written by "agenthue install". It gives opencode's built-in agents colours that do not move as other
// agents are added, unless they have one already. Version 1 calls `server`, and version 2 `setup`.
import { colors } from "./agenthue/colors.js";

export default {
  id: "agenthue.colors",

  /** @type {import("@opencode-ai/plugin").Plugin} */
  server: async () => ({
    async config(config) {
      for (const [name, color] of Object.entries(colors)) ((config.agent ??= {})[name] ??= {}).color ??= color;
    },
  }),

  /** @type {(context: import("@opencode/plugin").Plugin.Context) => Promise<void>} */
  async setup(context) {
    await context.agent.transform((agents) => {
      for (const [name, color] of Object.entries(colors)) {
        if (agents.get(name)) agents.update(name, (agent) => void (agent.color ??= color));
      }
    });
  },
};
