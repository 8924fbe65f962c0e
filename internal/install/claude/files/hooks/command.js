// Written by "agenthue install".

/**
 * A path that begins with "~/" is under the home folder.
 * @type {string}
 */
export const program = "agenthue";
