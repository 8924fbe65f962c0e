// "agenthue install" replaces this file with one that has a colour for each built-in agent.
/** @type {Record<string, string>} */
export const colors = {};
