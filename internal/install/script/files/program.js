// "agenthue install" replaces this file with one that has the program's path.
export const program = "agenthue";
