// Written by "agenthue install". Both versions of opencode share one folder of settings,
// so this is a plugin for either: version 1 calls `tui`, and version 2 `setup`.
import { tui } from "./v1.jsx";
import { setup } from "./v2.jsx";

export default { id: "agenthue", tui, setup };
