/** @type {string[]} */
export const command = ["agenthue", "claude-plugin"];
