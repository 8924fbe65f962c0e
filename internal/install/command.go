package install

import (
	"path/filepath"
	"runtime"
	"strings"

	"github.com/agenthue/agenthue/internal/project"
)

// ProgramFromHome is the program's path, beginning with "~/" if it is under the home folder, so that
// it suits each machine that shares the settings. On Windows, where "~" means nothing, it is the whole path.
func (p *Plan) ProgramFromHome() string { return fromHome(p.Env, p.Program) }

func fromHome(env project.Env, path string) string {
	if rest, isInHome := strings.CutPrefix(path, filepath.Clean(env.Home())+"/"); isInHome && runtime.GOOS != "windows" {
		return homePrefix + rest
	}
	return path
}

// CommandLine returns a line that runs a program with some arguments, for sh, or on Windows for cmd.exe.
// It spells the path as [Plan.ProgramFromHome] does.
func CommandLine(env project.Env, program string, args ...string) string {
	return commandLine(runtime.GOOS, fromHome(env, program), args)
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
