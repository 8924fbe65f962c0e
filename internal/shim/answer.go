package shim

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/find"
	"github.com/agenthue/agenthue/internal/run/ledger"
	"github.com/agenthue/agenthue/internal/run/runteam"
	"github.com/agenthue/agenthue/internal/text"
)

// Adapter is an installer whose host runs the command itself, as a hook or a status
// line. "agenthue shim HOST" gives it the host's own input, and prints its output.
type Adapter interface {
	Adapt(input []byte, env project.Env, ask func(Question) (Answer, error)) (output []byte, err error)
}

// Answerer answers questions. Its FleetOf and Env are those of cat, so its colours are too.
type Answerer struct {
	runteam.Options

	// Screen is what the question's host is drawn on, as far as the question does not say.
	Screen func(Question) Screen
}

// Answer records what the question says in the run's ledger, and returns the badges.
func (s Answerer) Answer(ctx context.Context, q Question) (Answer, error) {
	if q.Host == "" {
		return Answer{}, errors.New("the question names no host")
	}
	p := newPainter(q, s.Screen(q))
	answer := Answer{Folder: p.folder(q.Folder, s.Env), Agents: []Badge{}}
	if q.Run == "" && len(q.Agents) == 0 {
		return answer, nil
	}
	session := session{Answerer: s, Question: q, now: time.Now().UTC(), recorder: runteam.Recorder{
		Team:  runteam.NewTeamLike(p.team),
		Fleet: sync.OnceValue(func() runteam.Fleet { return s.FleetOf(q.Host, q.Folder) }),
	}}
	ledger.Update(s.Env, ledger.Key{Host: q.Host, Run: q.Run}, func(l *ledger.Ledger) {
		session.Ledger = l
		answer.Agents = p.agents(l, session.record(ctx))
	})
	return answer, nil
}

// A session is one question being applied to its run's ledger.
type session struct {
	Answerer
	Question
	*ledger.Ledger
	recorder runteam.Recorder
	now      time.Time
}

// A sighting is an agent that the question names, with its entry.
type sighting struct {
	Agent
	entry ledger.Entry
}

func (s *session) record(ctx context.Context) (seen []sighting) {
	s.begin(ctx)
	s.notePresence()
	// Colours are freed before any is chosen.
	for _, a := range s.Agents {
		if w := s.Worker(append(slices.Clip(a.Aliases), a.ID)...); w != nil && a.hasEnded() && !runteam.IsLead(w.Entry) {
			s.End(w.Entry)
		}
	}
	for _, a := range s.Agents {
		if a.ID != "" {
			seen = append(seen, sighting{a, s.recordAgent(a)})
		}
	}
	return seen
}

// begin fills a ledger from the run that this one continues, or else from what is
// already written of this one. That happens once, as a session starts or is resumed.
func (s *session) begin(ctx context.Context) {
	earlier := s.Continues
	isHandedOver := earlier != "" && earlier != s.Ledger.Continues
	if isHandedOver {
		s.Continue(earlier, ledger.Read(s.Env, ledger.Key{Host: s.Host, Run: earlier}))
	}
	if s.IsEmpty() {
		// The run may not yet have the id that the shim has for an agent that has just started.
		const justStarted = time.Minute
		r := s.readRun(ctx)
		r.CopyTo(s.Ledger, func(a *run.Agent) bool {
			return a.ID == run.LeadID || a.Status.IsFinal() || a.StartedIn != "" || s.now.Sub(a.Started) > justStarted
		})
	}
	// The lead does not take a colour of its own into the next run.
	if isHandedOver || !slices.ContainsFunc(s.Workers, func(w ledger.Worker) bool { return runteam.IsLead(w.Entry) }) {
		s.Start(s.recorder.Record(s.Ledger, &run.AgentInfo{ID: run.LeadID, Name: run.LeadID}), s.now)
	}
}

// readRun gives an empty run if there is none to read: a session may keep no transcript.
func (s *session) readRun(ctx context.Context) *runteam.Run {
	r := runteam.New(s.recorder.Team, &runteam.Options{Env: s.Env, FleetOf: func(_, _ string) runteam.Fleet { return s.recorder.Fleet() }})
	if s.Path == "" && s.Run != "" {
		if found, err := find.Locate(s.Run, s.Env); err == nil && found.ID == s.Run {
			s.Path = found.Path
		}
	}
	if s.Path != "" {
		_ = find.Read(ctx, find.Request{Path: s.Path, ID: s.Run, Env: s.Env}, r)
	}
	return r
}

func (s *session) notePresence() {
	pid := s.PID
	if pid < 0 {
		pid = os.Getppid()
	}
	if was := s.Ledger.PID; pid != 0 && (pid != was || !project.IsRunning(was, s.Started)) {
		if was != 0 && !project.IsRunning(was, s.Started) {
			s.endAgents() // the host was killed, and has been started again
		}
		s.Presence = ledger.Presence{PID: pid}
		s.Started, _ = project.ProcessStart(pid)
	}
	if pane := s.Env("TMUX_PANE"); pane != "" {
		s.Pane = pane
		s.Socket, _, _ = strings.Cut(s.Env("TMUX"), ",")
	}
	if s.HasEnded {
		s.Ended, s.Waiting = s.now, nil
	} else if pid != 0 || len(s.Agents) > 0 {
		s.Ended = time.Time{}
	}
}

func (s *session) endAgents() {
	for _, w := range slices.Clone(s.Workers) {
		if !runteam.IsLead(w.Entry) {
			s.End(w.Entry)
		}
	}
}

func (a Agent) hasEnded() bool { return run.Status(a.Status).IsFinal() }

func (s *session) recordAgent(a Agent) (entry ledger.Entry) {
	info := &run.AgentInfo{ID: a.ID, Type: run.Brief(a.Type), Name: a.Name, Color: a.Color}
	isLead := a.ID == run.LeadID
	_, wasKnown := s.Find(append(slices.Clip(a.Aliases), a.ID)...)
	if isLead && a.Color == "" {
		entry = lead(s.Ledger).Entry
	} else {
		entry = s.recorder.Record(s.Ledger, info, a.Aliases...)
	}
	s.HasShim = s.HasShim || !isLead
	for _, id := range append(slices.Clip(entry.IDs), a.ID) {
		delete(s.Waiting, id)
	}
	if a.hasEnded() && !isLead {
		if !wasKnown {
			s.End(entry)
		}
		return entry
	}
	s.Start(entry, s.now).Status = text.Clip(cmp.Or(a.Status, string(run.Running)), 16)
	if a.Status == string(run.Waiting) {
		if s.Waiting == nil {
			s.Waiting = map[string]time.Time{}
		}
		s.Waiting[a.ID] = s.now
		for _, id := range entry.IDs {
			s.Waiting[id] = s.now
		}
	}
	return entry
}

// lead is the lead in the colour that it took last.
func lead(l *ledger.Ledger) ledger.Worker {
	for _, w := range slices.Backward(l.Workers) {
		if runteam.IsLead(w.Entry) {
			return w
		}
	}
	return ledger.Worker{Entry: ledger.Entry{IDs: []string{run.LeadID}}}
}
