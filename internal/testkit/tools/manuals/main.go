// Manuals writes the man pages and shell completions into a folder. It is a
// program of its own so that the command does not link a Markdown renderer.
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"

	"github.com/spf13/cobra/doc"

	"github.com/agenthue/agenthue/internal/cli"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: manuals DIR")
	}
	root := cli.Command("")
	root.DisableAutoGenTag = true
	man, completions := filepath.Join(os.Args[1], "man"), filepath.Join(os.Args[1], "completions")
	if err := errors.Join(
		os.MkdirAll(man, 0o777),
		os.MkdirAll(completions, 0o777),
		doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "agenthue"}, man),
		root.GenBashCompletionFileV2(filepath.Join(completions, "agenthue.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "_agenthue")),
		root.GenFishCompletionFile(filepath.Join(completions, "agenthue.fish"), true),
		root.GenPowerShellCompletionFileWithDesc(filepath.Join(completions, "agenthue.ps1")),
	); err != nil {
		log.Fatal(err)
	}
}
