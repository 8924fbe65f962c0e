package docker

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
)

// defaultAgent speaks where a run names nobody.
const defaultAgent = "root"

// A team turns what agents do into events, however that was recorded.
type team struct {
	out     *run.Emitter
	members map[string]*member
	now     time.Time
	current string // the agent that last acted

	calls      []*call // that have not returned, the oldest first
	background []*call // whose agents have not ended

	env       project.Env
	folder    string
	hasAgents bool
	files     teamFiles // looked for when the first agent joins

	began            time.Time // of the session; an earlier message was copied into it by a branch
	name             string    // the last that was given to the run
	isStream, hasGap bool
}

type member struct {
	run.AgentInfo
	hasJoined, hasEnded bool
	hasFailed           bool // its last event was an error
}

func newTeam(out *run.Emitter, env project.Env) *team {
	return &team{out: out, env: env, members: map[string]*member{}}
}

func (t *team) setFolder(folder string) {
	if t.folder = strings.TrimSpace(folder); t.folder != "" {
		t.emit(run.Event{Kind: run.Folder, Text: t.folder})
	}
}

// nameIn is a session's title, unless that only stands in for one. The host does not
// record whether the human or a model chose it.
func nameIn(title string) string {
	if title == "Running agent" { // the title of every "run --exec"
		return ""
	}
	return run.Brief(title)
}

func (t *team) setTitle(title string) {
	if name := nameIn(title); name != "" && name != t.name {
		t.name = name
		t.emit(run.Event{Kind: run.Title, Text: name})
	}
}

func (t *team) member(name string) *member {
	m := t.members[name]
	if m == nil {
		name = strings.Clone(name)
		m = &member{AgentInfo: run.AgentInfo{ID: name, Name: name}}
		t.members[name] = m
	}
	return m
}

// join introduces an agent, after those that come before it in its team file.
func (t *team) join(name string) {
	if name == "" || t.member(name).hasJoined {
		return
	}
	if !t.hasAgents {
		t.hasAgents, t.files = true, teamFilesIn(t.folder, t.env)
	}
	for _, name := range slices.Concat(t.files.before(name), []string{name}) {
		if m := t.member(name); !m.hasJoined {
			m.hasJoined = true
			t.out.Join(m.AgentInfo)
		}
	}
}

// revise changes an agent's details, and tells the sink if the agent has joined.
func (t *team) revise(m *member, info run.AgentInfo) {
	if info != m.AgentInfo {
		if m.AgentInfo = info; m.hasJoined {
			t.out.Join(info)
		}
	}
}

// describe fills in the details that an agent lacks.
func (t *team) describe(name, description, model string) {
	m := t.member(name)
	if m.Description == "" && description != "" || m.Model == "" && model != "" {
		info := m.AgentInfo
		info.Description, info.Model = cmp.Or(m.Description, run.Brief(description)), cmp.Or(m.Model, run.Brief(model))
		t.revise(m, info)
	}
}

// isAbove reports whether upper is lower, or one of those that it works for.
func (t *team) isAbove(upper, lower string) bool {
	for lower != "" && lower != upper {
		lower = t.member(lower).Parent
	}
	return lower != ""
}

func (t *team) setTime(at time.Time) { t.now = cmp.Or(at, t.now) }

func (t *team) emit(event run.Event) {
	t.join(event.Agent)
	t.join(event.To)
	event.Time = cmp.Or(event.Time, t.now)
	t.out.Emit(event)
}

// act notes that an agent is at work, and returns its id. It restarts an agent that
// has ended a task, as after a handoff to it or when the human switches to it.
func (t *team) act(agent string) string {
	m := t.member(cmp.Or(agent, t.current, defaultAgent))
	if m.hasEnded {
		t.emit(run.Event{Kind: run.Start, Agent: m.ID, Status: run.Running})
	}
	t.current, m.hasEnded, m.hasFailed = m.ID, false, false
	return m.ID
}

func (t *team) count(agent string, tokens run.Tokens, context int) {
	if context = cmp.Or(tokens.Total(), context); context > 0 {
		t.emit(run.Event{Kind: run.Usage, Agent: agent, Tokens: tokens, Context: context})
	}
}

// fail shows an error of the model or the host, which seldom says whose it is.
func (t *team) fail(agent, why string) {
	waiting := slices.IndexFunc(t.calls, func(c *call) bool {
		return c.tool == transferTool && !c.hasBegun && c.to != "" && (agent == "" || agent == c.to)
	})
	if waiting >= 0 {
		t.begin(t.calls[waiting])
	}
	t.showError(t.member(cmp.Or(agent, t.current, defaultAgent)), why)
}

func (t *team) showError(m *member, why string) {
	m.hasFailed = true
	t.emit(run.Event{Kind: run.Error, Agent: m.ID, Text: cmp.Or(run.ErrorText(why), "an error")})
}

func (t *team) endTurn(agent string) {
	if agent != "" {
		t.emit(run.Event{Kind: run.TurnEnd, Agent: agent})
	}
}
