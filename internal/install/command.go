package install

import (
	"path/filepath"
	"runtime"
	"strings"
)

// ProgramFromHome is the program's path, beginning with "~/" if it is under the home folder, so that
// it suits each machine that shares the settings. On Windows, where "~" means nothing, it is the whole path.
func (p *Plan) ProgramFromHome() string {
	if rest, isInHome := strings.CutPrefix(p.Program, filepath.Clean(p.Env.Home())+"/"); isInHome && runtime.GOOS != "windows" {
		return homePrefix + rest
	}
	return p.Program
}

// CommandLine returns a line that runs the program with some arguments, for sh, or on Windows for cmd.exe.
func (p *Plan) CommandLine(args ...string) string {
	return commandLine(runtime.GOOS, p.ProgramFromHome(), args)
}

func commandLine(goos, program string, args []string) string {
	line := Quote(goos, program)
	if rest, isInHome := strings.CutPrefix(program, homePrefix); isInHome && goos != "windows" {
		line = homePrefix + Quote(goos, rest)
	}
	for _, arg := range args {
		line += " " + Quote(goos, arg)
	}
	return line
}

// Quote makes one word of some text, for sh, or on Windows for cmd.exe.
func Quote(goos, word string) string {
	if goos == "windows" {
		return quoteForCmd(word)
	}
	return quoteForSh(word)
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
