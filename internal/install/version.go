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

// checkVersions returns the problem with each host's version, if any. It asks all hosts
// at once, as each may take a second. A dry run starts no host.
func (s Setup) checkVersions(ctx context.Context, hosts []*host.Host) [][]Problem {
	problems := make([][]Problem, len(hosts))
	var asking sync.WaitGroup
	for i, h := range hosts {
		if in := s.Named(h.Name); in != nil && in.Target().Tried != nil && !s.IsDryRun {
			asking.Go(func() {
				// A host that is not on the PATH prints no version, which is no problem.
				output, _ := s.versionOf(ctx, in.Target().command())
				problems[i] = in.Target().checkVersion(output)
			})
		}
	}
	asking.Wait()
	return problems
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
