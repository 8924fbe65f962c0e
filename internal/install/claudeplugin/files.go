// Package claudeplugin is the plugin that colours Claude Code's screen: a little
// JavaScript that paints, and the answers that it gets from agenthue.
package claudeplugin

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"
)

// Command is the hidden command that the plugin runs.
const Command = "claude-plugin"

//go:embed all:files
var files embed.FS

// Files returns the plugin's files, by their paths within its folder. program is the path of agenthue.
func Files(program string, onlyANSI bool) map[string][]byte {
	all := map[string][]byte{}
	// Embedded files cannot fail to be read.
	_ = fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			all[strings.TrimPrefix(path, "files/")], _ = files.ReadFile(path)
		}
		return nil
	})
	command := []string{program, Command}
	if onlyANSI {
		command = append(command, "--profile", "16")
	}
	encoded, _ := json.Marshal(command)
	all["hooks/command.js"] = fmt.Appendf(nil, "/** @type {string[]} */\nexport const command = %s;\n", encoded)
	return all
}
