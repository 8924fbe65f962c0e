// Package claudeplugin answers the plugin of the first release.
package claudeplugin

// Command is the hidden command that the plugin runs.
const Command = "claude-plugin"
