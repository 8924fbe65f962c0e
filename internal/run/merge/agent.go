package merge

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/agenthue/agenthue/internal/run"
)

// An agentState is one that has joined the run.
type agentState struct {
	run.AgentInfo
	name    string // what others call it; Name is this, with a number if it was taken
	status  run.Status
	call    *call // its latest; nil if it has none
	threads []*thread
	blocks  []*thread // whose next step reports on it, and is blocked behind its own steps
	open    []openCall
	serial  int // the highest Serial among its steps so far

	joinedAt time.Time

	isTeammate  bool
	endsItself  bool // a Stop in its own thread ends it, with no report
	isAssigned  bool // its first task has been shown
	hasReadTask bool // its own thread has gone past that task
	hasActed    bool

	ending
	reply Reply // its last, as counted so far
}

// An ending is what decides how an agent's end is shown.
type ending struct {
	lastSaid        string // the start of its last message
	spokeLast       bool   // it has called no tool since
	hasFailed       bool   // its error has been shown
	isStopped       bool   // its own thread says that its turn is over
	resumeRequested bool   // it has been given more to do since it ended

	endedAt, resumedAt time.Time
	outcome            string   // the start of what its last end reported
	relayed            []string // answers shown from reports, whose own lines may yet come
}

// An openCall awaits its result.
type openCall struct {
	id, tool string
	isHidden bool // it was shown as a message
}

func (s *session) emit(event run.Event) {
	event.Time = s.now
	s.out.Emit(event)
}

// complete fills in what a task lacks from another account of it.
func (t *Task) complete(from *Task) {
	if from != nil {
		t.Name, t.Type, t.Description = cmp.Or(t.Name, from.Name), cmp.Or(t.Type, from.Type), cmp.Or(t.Description, from.Description)
		t.Model, t.Color, t.Parent = cmp.Or(t.Model, from.Model), cmp.Or(t.Color, from.Color), cmp.Or(t.Parent, from.Parent)
		t.Worktree = cmp.Or(t.Worktree, from.Worktree)
		t.IsBackground, t.IsTeammate = t.IsBackground || from.IsBackground, t.IsTeammate || from.IsTeammate
	}
}

// detach copies the task out of the block that it was read in.
func (t *Task) detach() {
	for _, field := range []*string{&t.Name, &t.Type, &t.Description, &t.Model, &t.Color} {
		*field = run.Brief(*field)
	}
	t.ID, t.Parent, t.foundAgent = strings.Clone(t.ID), strings.Clone(t.Parent), strings.Clone(t.foundAgent)
}

// ensureLead is the lead, which joins now if it has not yet.
func (s *session) ensureLead() *agentState {
	if s.lead == nil {
		task := s.Lead.Task
		task.ID, task.Name = run.LeadID, cmp.Or(task.Name, run.LeadID)
		s.lead = s.join(task)
		delete(s.byName, s.lead.name)
		s.lead.threads, s.leadThread.agent = []*thread{s.leadThread}, s.lead
		if s.Lead.ID != "" {
			s.byID[s.Lead.ID] = s.lead
		}
	}
	return s.lead
}

// genericType nameCounts an agent of which nothing is known.
const genericType = "agent"

// join adds an agent, and announces its profile.
func (s *session) join(task Task) *agentState {
	task.detach()
	a := &agentState{AgentInfo: task.AgentInfo, isTeammate: task.IsTeammate, joinedAt: s.now}
	s.byID[a.ID] = a
	s.setName(a, a.Name)
	if a.Name == "" {
		a.Type = cmp.Or(a.Type, genericType)
	}
	s.out.Join(a.AgentInfo)
	return a
}

// setName numbers a name that is taken. Messages go to the latest agent that has it.
func (s *session) setName(a *agentState, name string) {
	a.name, a.Name = name, name
	if name == "" {
		return
	}
	s.byName[name] = a
	s.nameCounts[name]++
	if count := s.nameCounts[name]; count > 1 {
		a.Name += " " + strconv.Itoa(count)
	}
}

// describe fills in what an agent's profile lacks.
func (s *session) describe(a *agentState, from *Task) {
	if from == nil {
		return
	}
	task := Task{AgentInfo: a.AgentInfo, IsTeammate: a.isTeammate}
	if task.Type == genericType && from.Type+from.Name != "" {
		task.Type = ""
	}
	task.complete(from)
	a.isTeammate = task.IsTeammate
	if task.AgentInfo == a.AgentInfo {
		return
	}
	task.Parent = a.Parent
	task.detach()
	a.AgentInfo = task.AgentInfo
	if a.name == "" {
		s.setName(a, task.Name)
	}
	s.out.Join(a.AgentInfo)
}

// revise changes a field of an agent's profile, and tells the sink if that is news.
func (s *session) revise(a *agentState, field *string, value string) {
	if value != "" && *field != value {
		*field = strings.Clone(value)
		s.out.Join(a.AgentInfo)
	}
}

// addressed is the other agent that a step names, or nil.
func (s *session) addressed(step *Step) *agentState {
	if step.Agent == run.LeadID {
		return s.ensureLead()
	}
	a := cmp.Or(s.byID[step.Agent], s.byName[step.Name])
	if a == nil && step.Name != run.LeadID {
		return s.byID[step.Name]
	}
	return a
}

// speaker is the agent whose step this is, started now if need be.
func (s *session) speaker(t *thread, step *Step) *agentState {
	namesSpeaker := t == s.leadThread && (step.Speaker != "" || step.SpeakerCall != "")
	if !namesSpeaker {
		if t.agent != nil {
			return t.agent
		}
		return s.ensureLead()
	}
	if a := cmp.Or(s.byID[step.Speaker], s.byID[step.SpeakerCall]); a != nil {
		return a
	}
	if c := s.calls[step.SpeakerCall]; c != nil {
		if c.agent != nil {
			return c.agent
		}
		return s.link(c, step.Speaker)
	}
	task := Task{AgentInfo: run.AgentInfo{ID: cmp.Or(step.Speaker, step.SpeakerCall)}}
	if step.Kind == Prompt {
		task.Prompt = step.Text
	}
	if c, isGuess := s.callFor(&task, step.Time); c != nil && c.agent == nil {
		a := s.link(c, task.ID)
		c.isGuess = isGuess
		return a
	}
	return s.startUncalled(task)
}
