package qwen

import (
	"cmp"
	"errors"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/parallel"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/run/merge"
	"github.com/agenthue/agenthue/internal/text"
)

const metaSuffix = ".meta.json"

// A finder finds a session's sub-agents. Each has a file of lines and a meta file.
type finder struct {
	*merge.Files
	folder   string
	isLive   bool
	children map[string]*child
	unread   map[string]bool // the stems of the agents whose meta files are not yet whole
}

func (f *finder) find() (found []*merge.Thread) {
	f.Scan(f.folder, func(name string) bool {
		if stem := strings.TrimSuffix(strings.TrimSuffix(name, ".jsonl"), metaSuffix); stem != name && strings.HasPrefix(stem, "agent-") {
			f.unread[stem] = true
		}
		return true
	})
	stems := slices.Sorted(maps.Keys(f.unread))
	metas, isWhole := make([]meta, len(stems)), make([]bool, len(stems))
	parallel.For(len(stems), func(i int, _ *struct{}) {
		metas[i], isWhole[i] = readMeta(filepath.Join(f.folder, stems[i]+metaSuffix))
	})
	for i, stem := range stems {
		c, m := f.children[stem], metas[i]
		if isWhole[i] {
			delete(f.unread, stem)
		}
		if c == nil {
			c = f.newChild(stem, m)
		} else if !isWhole[i] || c.thread.Call != "" {
			continue
		}
		c.thread.Call, c.thread.AgentInfo = m.call, m.AgentInfo
		c.thread.ID = cmp.Or(m.ID, strings.TrimPrefix(stem, "agent-"))
		found = append(found, c.thread)
	}
	return found
}

func (f *finder) newChild(stem string, m meta) *child {
	c := &child{metaPath: filepath.Join(f.folder, stem+metaSuffix), meta: m, isLive: f.isLive}
	c.thread = f.Thread(filepath.Join(f.folder, stem+".jsonl"), func() merge.Parser { return &parser{isChild: true} })
	c.lines, c.thread.Reader, c.id = c.thread.Reader, c, cmp.Or(m.ID, strings.TrimPrefix(stem, "agent-"))
	c.thread.EndsItself, f.children[stem] = true, c
	return c
}

type meta struct {
	run.AgentInfo
	call, failure string
	status        run.Status
	updated       time.Time
}

func readMeta(path string) (m meta, isWhole bool) {
	data, _ := fileio.Read(path, nil)
	s := jsonscan.New(text.TrimBOM(string(data)))
	kept := func() string { return strings.Clone(s.Text()) } // so that the file is not kept
	for key := range s.Fields {
		switch key {
		case "agentId":
			m.ID = kept()
		case "agentType":
			m.Type = kept()
		case "description":
			m.Description = kept()
		case "agentColor":
			m.Color = kept()
		case "model":
			m.Model = kept()
		case "parentAgentId":
			m.Parent = kept()
		case "toolUseId":
			m.call = kept()
		case "lastError":
			m.failure = kept()
		case "status":
			m.status = merge.StatusOf(s.Text())
		case "lastUpdatedAt":
			m.updated = run.ParseTime(s.Text())
		case "isBackgrounded":
			m.IsBackground = s.Bool()
		}
	}
	if !s.Valid() {
		return meta{}, false
	}
	return m, true
}

// A child reads a sub-agent's file, and adds a step for each end, which that file does not record.
// The caller's file is too late: it has an end only once all the calls of a reply have returned.
type child struct {
	thread       *merge.Thread
	lines        merge.StepReader
	id, metaPath string
	meta         meta
	isLive       bool

	last               time.Time // the time of its latest step; zero once it has ended
	spokeLast, hasTask bool
}

// promptly is how soon the host acts on an agent's last words: it records the end,
// or else hands over a message that has been waiting.
const promptly = time.Second / 4

func (c *child) Next(size int) ([]merge.Step, int, error) {
	if c.isLive {
		c.meta, _ = readMeta(c.metaPath) // first, so that it is no newer than the lines
	}
	steps, read, err := c.lines.Next(size)
	for i := 0; i < len(steps); i++ {
		step := steps[i]
		if step.Kind == merge.Prompt && c.hasTask {
			var before []merge.Step
			if c.spokeLast && step.Time.Sub(c.last) > promptly {
				before = c.end(run.Done, c.last)
			}
			resume := merge.Step{Kind: merge.Launch, Time: step.Time, Agent: c.id, Status: run.Running}
			steps = slices.Replace(steps, i, i+1, append(before, step, resume)...)
			i += len(before) + 1
		}
		c.hasTask = true
		c.last = cmp.Or(step.Time, c.last)
		if step.Kind != merge.Usage {
			c.spokeLast = step.Kind == merge.Say
		}
	}
	if errors.Is(err, io.EOF) && c.hasEnded() {
		steps = append(steps, c.end(c.meta.status, c.meta.updated)...)
	}
	return steps, read, err
}

// hasEnded reports whether the meta file records the end of the current task. If it gives
// no reason for a failure, the caller's thread ends the agent, since it has the reason.
func (c *child) hasEnded() bool {
	switch m := &c.meta; {
	case c.last.IsZero() || m.updated.Before(c.last):
		return false
	case m.status == run.Done:
		return c.spokeLast && m.updated.Sub(c.last) <= promptly
	default:
		return m.status == run.Stopped || m.status == run.Failed && m.failure != ""
	}
}

func (c *child) end(status run.Status, at time.Time) []merge.Step {
	c.last, c.spokeLast = time.Time{}, false
	report := merge.Step{Kind: merge.Report, Time: at, Agent: c.id, Status: status, Key: string(status)}
	if status == run.Failed {
		report.Text = failureText(c.meta.failure)
	}
	return []merge.Step{{Kind: merge.Stop, Time: at, Status: status, Text: report.Text}, report}
}

// failureText takes the message out of an error event that Node has printed.
func failureText(failure string) string {
	if _, rest, ok := strings.Cut(failure, "\n  error: '"); ok {
		failure, _, _ = strings.Cut(rest, "',\n")
	}
	return strings.TrimPrefix(failure, "Failed to run subagent: ")
}
