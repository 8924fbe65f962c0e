package shim

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/find"
	"github.com/agenthue/agenthue/internal/run/ledger"
	"github.com/agenthue/agenthue/internal/run/runteam"
	"github.com/agenthue/agenthue/internal/text"
)

// An update is one question being applied to its run's ledger.
type update struct {
	Answerer
	*ledger.Ledger
	question Question
	recorder runteam.Recorder
	now      time.Time
}

// A recorded agent is one that the question names, with its entry.
type recorded struct {
	Agent
	entry ledger.Entry
}

func (u *update) record(ctx context.Context) (agents []recorded) {
	isNewHost := u.hostPID() != 0 && (u.PID == 0 || !project.IsRunning(u.PID, u.Started))
	u.begin(ctx, isNewHost)
	u.notePresence(isNewHost)
	// Colours are freed before any is chosen.
	for _, a := range u.question.Agents {
		if !a.hasEnded() {
			continue
		}
		if entry, found := a.sighting().Find(u.Ledger); found && u.Worker(entry) != nil && !runteam.IsLead(entry) {
			u.End(entry)
		}
	}
	for _, a := range u.question.Agents {
		if a.ID != "" {
			agents = append(agents, recorded{a, u.recordAgent(a)})
		}
	}
	return agents
}

// begin fills the ledger from the run that this one continues, or else from what is
// already written of this one. That happens once, as a session starts or is resumed,
// unless the ledger cannot be saved.
func (u *update) begin(ctx context.Context, isNewHost bool) {
	earlier := u.question.Continues
	isHandedOver := earlier != "" && earlier != u.Continues
	if isHandedOver {
		u.Continue(earlier, ledger.Read(u.Env, ledger.Key{Host: u.question.Host, Run: earlier}))
	}
	if u.IsEmpty() || !isHandedOver && (isNewHost || u.IsReadOnly()) {
		// For an agent that has just started, the run may have only the id of its call, and the
		// shim only its own. To copy it would leave a second entry that never ends.
		const justStarted = time.Minute
		u.readRun(ctx).CopyTo(u.Ledger, func(a *run.Agent) bool {
			return a.ID != a.Call || a.Status.IsFinal() || u.now.Sub(a.Started) > justStarted || u.IsReadOnly()
		})
	}
	// The lead does not take a colour of its own into the next run.
	if _, found := runteam.Lead(u.Ledger); isHandedOver || !found {
		u.recorder.RecordLead(u.Ledger, &run.AgentInfo{Name: run.LeadID})
	}
}

// readRun gives an empty run if there is none to read: a session may keep no transcript.
func (u *update) readRun(ctx context.Context) *runteam.Run {
	r := runteam.New(u.recorder.Team, &runteam.Options{Env: u.Env, FleetOf: func(_, _ string) runteam.Fleet { return u.recorder.Fleet() }})
	if u.question.Path == "" && u.question.Run != "" {
		if found, err := find.Locate(u.question.Run, u.Env); err == nil && found.ID == u.question.Run {
			u.question.Path = found.Path
		}
	}
	if u.question.Path != "" {
		_ = find.Read(ctx, find.Request{Path: u.question.Path, ID: u.question.Run, Env: u.Env}, r)
	}
	return r
}

// hostPID is 0 if the shim does not know it.
func (u *update) hostPID() int {
	if u.question.PID < 0 {
		return os.Getppid()
	}
	return u.question.PID
}

func (u *update) notePresence(isNewHost bool) {
	if isNewHost && u.PID != 0 {
		u.endAgents() // they stopped with the earlier process
	}
	pid := u.hostPID()
	if isNewHost || pid != 0 && pid != u.PID {
		u.Presence = ledger.Presence{PID: pid, Namespace: project.ProcessNamespace()}
		u.Started, _ = project.ProcessStart(pid)
	}
	if pane := u.Env("TMUX_PANE"); pane != "" {
		u.Pane = pane
		u.Socket, _, _ = strings.Cut(u.Env("TMUX"), ",")
	}
	if u.question.HasEnded {
		u.Ended, u.Waiting = u.now, nil
	} else if pid != 0 || len(u.question.Agents) > 0 {
		u.Ended = time.Time{}
	}
}

func (u *update) endAgents() {
	for _, w := range slices.Clone(u.Workers) {
		if !runteam.IsLead(w.Entry) {
			u.End(w.Entry)
		}
	}
}

func (a Agent) hasEnded() bool { return run.Status(a.Status).IsFinal() }

// isAnothers reports whether a shim has asked about an entry by an id that is not this agent's.
func (a Agent) isAnothers(entry ledger.Entry) bool {
	return entry.ShimID != "" && entry.ShimID != a.ID && !slices.Contains(a.Aliases, entry.ShimID)
}

func (a Agent) sighting() *runteam.Sighting {
	return &runteam.Sighting{AgentInfo: run.AgentInfo{ID: a.ID, Type: run.Brief(a.Type), Name: a.Name, Color: a.Color}, Aliases: a.Aliases, IsAnothers: a.isAnothers}
}

func (u *update) recordAgent(a Agent) ledger.Entry {
	if a.ID == run.LeadID {
		entry, _ := runteam.Lead(u.Ledger)
		if a.Color != "" {
			entry = u.recorder.RecordLead(u.Ledger, &run.AgentInfo{Name: run.LeadID, Color: a.Color})
		}
		u.noteStatus(a, entry)
		return entry
	}
	u.HasShim = true
	s := a.sighting()
	before, wasKnown := s.Find(u.Ledger)
	if a.hasEnded() && before.Type != "" {
		s.Type = "" // a shim can only guess the type of an agent from before a resume
	}
	entry := u.recorder.Record(u.Ledger, s)
	if entry.ShimID == "" || entry.ShimID != a.ID && slices.Contains(a.Aliases, entry.ShimID) {
		entry.ShimID = a.ID
		u.Add(entry)
	}
	if !a.hasEnded() {
		u.noteStatus(a, entry)
	} else if !wasKnown {
		u.End(entry)
	}
	return entry
}

// noteStatus has an agent hold its colour, and notes whether it waits, and since when.
func (u *update) noteStatus(a Agent, entry ledger.Entry) {
	const longestStatus = 16
	u.Start(entry, u.now).Status = text.Clip(cmp.Or(a.Status, string(run.Running)), longestStatus)
	since := cmp.Or(u.Waiting[a.ID], u.now)
	if u.Waiting == nil {
		u.Waiting = map[string]time.Time{}
	}
	for _, id := range append(slices.Clip(entry.IDs), a.ID) {
		if a.Status == string(run.Waiting) {
			u.Waiting[id] = since
		} else {
			delete(u.Waiting, id)
		}
	}
}
