package codex

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
)

// readOutput takes a call's output, as JSON, out of its wrapping. A rollout does
// not record whether a call failed, so that is told from how the output begins.
func readOutput(tool, output string) (body string, status run.Status) {
	switch {
	case strings.HasPrefix(output, `"{\"output\":`): // the older shell tool
		inner := gjson.Parse(jsonscan.Unquote(output))
		return inner.Get("output").Raw, failedIf(inner.Get("metadata.exit_code").Int() != 0)
	case strings.HasPrefix(output, "{"):
		return gjson.Get(output, "content").Raw, failedIf(gjson.Get(output, "success").Type == gjson.False)
	case strings.HasPrefix(output, "["):
		if first := gjson.Get(output, "0.text").Str; strings.HasPrefix(first, "Script ") {
			return readOutput(tool, string(run.ContentOf(run.Content(output).Decode())))
		}
		return output, run.Done
	}
	rest, status, hasHeading := cutHeading(strings.TrimPrefix(output, `"`))
	switch {
	case hasHeading && rest == `"` && status == run.Failed:
		_, exit, _ := strings.Cut(strings.ReplaceAll(output, "code: ", "code "), "code ")
		code, _, _ := strings.Cut(exit, `\n`)
		return `"exit code ` + code + `"`, status
	case hasHeading:
		return `"` + rest, status
	case strings.HasPrefix(rest, "aborted by user"):
		return output, run.Stopped
	}
	return output, failedIf(isRefusal(tool, rest))
}

func failedIf(hasFailed bool) run.Status {
	if hasFailed {
		return run.Failed
	}
	return run.Done
}

// cutHeading reads the lines before a command's or a script's own output, which
// is the rest of a JSON string.
func cutHeading(escaped string) (rest string, status run.Status, found bool) {
	const longest = 100
	for rest, status = escaped, run.Done; ; found = true {
		line, _, ok := strings.Cut(rest[:min(len(rest), longest)], `\n`)
		switch {
		case found && strings.HasPrefix(rest, "aborted by user"):
			return rest, run.Stopped, true
		case !ok:
			return rest, status, found
		case line == "Output:":
			// A patch that was given to the shell has a second heading.
			rest = rest[len(line)+2:]
			if !strings.HasPrefix(rest, `Exit code: 0\nWall time`) {
				return rest, status, true
			}
			continue
		case hasAnyPrefix(line, "Process exited with code ", "Exit code: "):
			status = failedIf(!strings.HasSuffix(line, " 0"))
		case line == "Script failed":
			status = run.Failed
		case !hasAnyPrefix(line, "Chunk ID: ", "Wall time", "Process running ", "Original token count: ", "Total output lines: ", "Script "):
			return rest, status, found
		}
		rest = rest[len(line)+2:]
	}
}

// isRefusal reports whether an output that has no heading is an error message.
func isRefusal(tool, escaped string) bool {
	switch tool {
	case "exec_command", "write_stdin", "shell_command", "exec":
		return true
	case "apply_patch":
		return !strings.HasPrefix(escaped, "Success")
	case "spawn_agent", "send_input", "send_message", "followup_task", "assign_task", "wait_agent", "close_agent", "resume_agent",
		"interrupt_agent", "list_agents", "request_user_input", "create_goal", "get_goal", "update_goal":
		return escaped != `"` && !strings.HasPrefix(escaped, "{")
	}
	return hasAnyPrefix(escaped, "unsupported call", "unsupported custom tool call", "failed to parse function arguments", "unable to ",
		"failed in sandbox", "execution error", "exec command rejected", "apply_patch verification failed", "tool call error", tool+" failed", tool+" is ")
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}
