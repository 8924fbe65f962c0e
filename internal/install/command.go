package install

import (
	"path/filepath"
	"runtime"
	"strings"
)

// CommandLine returns a line that runs the program with some arguments, for sh, or on Windows for cmd.exe.
// For sh, a program under the home folder is written with "~", so that the line suits each machine that shares it.
func (p *Plan) CommandLine(args ...string) string {
	return commandLine(runtime.GOOS, p.Env.Home(), p.Program, args)
}

func commandLine(goos, home, program string, args []string) string {
	if goos == "windows" {
		line := quoteForCmd(program)
		for _, arg := range args {
			line += " " + quoteForCmd(arg)
		}
		return line
	}
	line := quoteForSh(program)
	if rest, isInHome := strings.CutPrefix(program, filepath.ToSlash(filepath.Clean(home))+"/"); isInHome {
		line = homePrefix + quoteForSh(rest)
	}
	for _, arg := range args {
		line += " " + quoteForSh(arg)
	}
	return line
}

// plain has the characters that no shell treats specially.
const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:"

func quoteForSh(word string) string {
	if word != "" && strings.Trim(word, plain) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func quoteForCmd(word string) string {
	if word != "" && strings.Trim(word, plain+`\`) == "" {
		return word
	}
	return `"` + strings.ReplaceAll(word, `"`, `""`) + `"`
}
