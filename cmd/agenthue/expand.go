package main

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/agenthue/agenthue/internal/cli"
)

// expand does for arguments what Unix shells do and Windows' do not. A leading ~
// becomes the home folder, and a pattern with * becomes the files that match it.
// A pattern that matches nothing stays, and so does a flag's value, which may be any text.
func expand(args []string, home string) (expanded []string) {
	for i, arg := range args {
		if rest, ok := strings.CutPrefix(arg, "~"); ok && home != "" && (rest == "" || os.IsPathSeparator(rest[0])) {
			arg = home + rest
		}
		var matches []string
		if strings.Contains(arg, "*") && !strings.HasPrefix(arg, "-") && (i == 0 || !takesValue(args[:i])) {
			// Windows' patterns have no classes, so a bracket is part of a name.
			matches, _ = filepath.Glob(strings.ReplaceAll(arg, "[", "[[]"))
		}
		if len(matches) == 0 {
			matches = []string{arg}
		}
		expanded = append(expanded, matches...)
	}
	return expanded
}

// takesValue reports whether the last of the arguments is a flag that needs a value.
func takesValue(args []string) bool {
	last := args[len(args)-1]
	if !strings.HasPrefix(last, "-") {
		return false
	}
	cmd, _, _ := cli.Command("").Find(args)
	return cmd.ParseFlags([]string{last}) != nil
}
