package statusline

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/agenthue/agenthue/internal/install/hook"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/shim"
)

// nestedVariable is set for the person's own command, which may itself run agenthue.
const nestedVariable = "AGENTHUE_IN_STATUS_LINE"

// IsNested reports whether the person's own command has started this process. It must then print nothing.
func IsNested(env project.Env) bool { return env(nestedVariable) != "" }

// RunCommand runs the person's own command on the host's input, and returns its lines. One that fails has none.
func RunCommand(command string, input []byte) []string {
	if command == "" {
		return nil
	}
	const patience = 10 * time.Second // the longest that a host waits for a status line
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	child := shell(ctx, command)
	child.Stdin, child.Env = bytes.NewReader(input), append(os.Environ(), nestedVariable+"=1")
	child.WaitDelay = time.Second // its own children may outlive it, and hold the pipe open
	output, err := child.Output()
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	return strings.FieldsFunc(string(output), func(r rune) bool { return r == '\n' || r == '\r' })
}

// DrawInTime starts to draw the badges, and returns a function that waits for them. They are empty if they
// come late, as behind another process's lock: a host drops the whole of a slow line, the person's own part too.
func DrawInTime(ask func() shim.Answer) (wait func() string) {
	const patience = 2 * time.Second // Qwen Code waits 5 for the whole line, and Copilot CLI 10.
	first := make(chan string, 2)
	time.AfterFunc(patience, func() { first <- "" })
	go func() { first <- Draw(ask()) }()
	return func() string { return <-first }
}

// Ask returns the folder and the agents at work. news is given those that agenthue knows, and returns what the host's files add.
// The answer is empty if there is none, so that the person's own line still shows.
func Ask(e hook.Event, news func(atWork []shim.Badge) []shim.Agent) shim.Answer {
	answer, err := e.Ask()
	if err != nil {
		return shim.Answer{}
	}
	if agents := news(agentsAtWork(answer).Agents); agents != nil {
		answer, _ = e.Ask(agents...)
	}
	return agentsAtWork(answer)
}

// agentsAtWork leaves out the lead, and the agents that have ended.
func agentsAtWork(answer shim.Answer) shim.Answer {
	answer.Agents = slices.DeleteFunc(slices.Clone(answer.Agents), func(b shim.Badge) bool { return b.ID == run.LeadID || run.Status(b.Status).IsFinal() })
	return answer
}

// Draw puts the badges of an answer on one line.
func Draw(answer shim.Answer) string {
	var parts []string
	if answer.Folder != nil {
		parts = append(parts, answer.Folder.Drawn+" ")
	}
	for _, badge := range answer.Agents {
		if badge.Status == string(run.Waiting) {
			badge.Drawn += " needs you "
		}
		parts = append(parts, badge.Drawn)
	}
	return strings.TrimSuffix(strings.Join(parts, " "), " ")
}
