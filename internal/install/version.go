package install

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/agenthue/agenthue/internal/host"
)

// versionPatience is long because some hosts unpack themselves when they first start.
const versionPatience = 20 * time.Second

// versionOf returns what a command prints for --version.
func (s Setup) versionOf(ctx context.Context, command string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, versionPatience)
	defer cancel()
	cmd := exec.CommandContext(ctx, command, "--version")
	cmd.Env, cmd.WaitDelay = s.Environ, time.Second
	output, err := cmd.Output()
	return strings.TrimSpace(string(output)), err
}

// checkVersions asks all hosts for their versions at once, as each may take a second. For each
// host it returns a function that waits for the answer. A dry run starts no host.
func (s Setup) checkVersions(ctx context.Context, hosts []*host.Host) (answers []func() []Problem) {
	for _, h := range hosts {
		answer := sync.OnceValue(func() []Problem {
			in := s.Named(h.Name)
			if in == nil || in.Target().Tried == nil || s.IsDryRun {
				return nil
			}
			// A host that is not on the PATH prints no version, which is no problem.
			output, _ := s.versionOf(ctx, in.Target().command())
			return in.Target().checkVersion(output)
		})
		go answer()
		answers = append(answers, answer)
	}
	return answers
}

// checkVersion finds the version in a host's output, and reports it if it is newer than the
// one tried with that major version, or else than all that were tried.
func (t Target) checkVersion(output string) []Problem {
	spelt := regexp.MustCompile(`\d+\.\d+\.\d+`).FindString(output)
	version := parseVersion(spelt)
	for _, tried := range t.Tried {
		if limit := parseVersion(tried); slices.Compare(version, limit) <= 0 && (version[0] == limit[0] || !t.hasTried(version[0])) {
			return nil
		}
	}
	return []Problem{{
		What: fmt.Sprintf("%s %s is newer than those that this agenthue was tried on (%s), so it may show no colours.", t.Host.Title, spelt, strings.Join(t.Tried, ", ")),
		Mend: `If it shows none, upgrade agenthue and run "agenthue install".`,
	}}
}

func (t Target) hasTried(major int) bool {
	return slices.ContainsFunc(t.Tried, func(tried string) bool { return parseVersion(tried)[0] == major })
}

// parseVersion returns at least one number.
func parseVersion(spelt string) (numbers []int) {
	for part := range strings.SplitSeq(spelt, ".") {
		n, _ := strconv.Atoi(part)
		numbers = append(numbers, n)
	}
	return numbers
}
