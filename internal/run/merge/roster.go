package merge

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/agenthue/agenthue/internal/run"
)

// genericType is the type of an agent that has neither a known type nor a name.
const genericType = "agent"

// A roster holds a run's agents, and tells the sink who they are.
type roster struct {
	out *run.Emitter
	now time.Time // of the step at hand

	leadThread *thread
	lead       *agentState   // nil until it has a step
	all        []*agentState // in the order that they joined
	byID       map[string]*agentState
	byName     map[string]*agentState // the latest to have each name
	nameCounts map[string]int         // how many agents have had each name
}

func newRoster(out *run.Emitter, leadThread *thread) *roster {
	leadThread.isLead = true
	return &roster{
		out: out, leadThread: leadThread,
		byID: map[string]*agentState{}, byName: map[string]*agentState{}, nameCounts: map[string]int{},
	}
}

func (r *roster) emit(event run.Event) {
	event.Time = r.now
	r.out.Emit(event)
}

// ensureLead has the lead join if it has not yet, and returns it.
func (r *roster) ensureLead() *agentState {
	if r.lead == nil {
		task := r.leadThread.Task
		task.ID, task.Name = run.LeadID, cmp.Or(task.Name, run.LeadID)
		r.lead = r.join(task)
		delete(r.byName, r.lead.name) // a message to "lead" is for a teammate of that name [Claude Code: "names"]
		r.lead.threads, r.leadThread.agent = []*thread{r.leadThread}, r.lead
		if id := r.leadThread.ID; id != "" { // others may name it by its thread's id [Codex: "names"]
			r.byID[id] = r.lead
		}
	}
	return r.lead
}

// join adds an agent, and tells the sink of it.
func (r *roster) join(task Task) *agentState {
	task.detach()
	a := &agentState{AgentInfo: task.AgentInfo, isTeammate: task.IsTeammate, joinedAt: r.now}
	r.byID[a.ID], r.all = a, append(r.all, a)
	r.setName(a, a.Name)
	if a.Name == "" {
		a.Type = cmp.Or(a.Type, genericType)
	}
	r.out.Join(a.AgentInfo)
	return a
}

// setName adds a number to a name that is taken. Messages go to the latest agent
// that has the name [claude/team].
func (r *roster) setName(a *agentState, name string) {
	a.name, a.Name = name, name
	if name == "" {
		return
	}
	r.byName[name] = a
	r.nameCounts[name]++
	if count := r.nameCounts[name]; count > 1 {
		a.Name += " " + strconv.Itoa(count)
	}
}

// describe fills in an agent's empty details from a task, which may be nil.
func (r *roster) describe(a *agentState, from *Task) {
	if from == nil {
		return
	}
	task := Task{AgentInfo: a.AgentInfo, IsTeammate: a.isTeammate}
	if task.Type == genericType && from.Type+from.Name != "" { // [Claude Code: "a thread's details come after its lines"]
		task.Type = ""
	}
	task.complete(from)
	task.Parent, a.isTeammate = a.Parent, task.IsTeammate
	if task.AgentInfo == a.AgentInfo {
		return
	}
	task.detach()
	a.AgentInfo = task.AgentInfo
	if a.name == "" {
		r.setName(a, task.Name)
	}
	r.out.Join(a.AgentInfo)
}

// revise changes one of an agent's details, and tells the sink if that is news.
func (r *roster) revise(a *agentState, field *string, value string) {
	if value != "" && *field != value {
		*field = strings.Clone(value)
		r.out.Join(a.AgentInfo)
	}
}

// reviseLead changes the lead's name or colour [claude/team-older]. It does not make
// the lead join, since the run's folder must be known first.
func (r *roster) reviseLead(change *Task) {
	info := &r.leadThread.AgentInfo
	if r.lead != nil {
		info = &r.lead.AgentInfo
	}
	before := *info
	info.Name = cmp.Or(run.Brief(change.Name), info.Name)
	info.Color = cmp.Or(run.Brief(change.Color), info.Color)
	if info.Color == "default" {
		info.Color = ""
	}
	if r.lead != nil && *info != before {
		r.out.Join(*info)
	}
}

// addressed is the other agent that a step names, or nil. A name may be an id [claude/resume].
func (r *roster) addressed(step *Step) *agentState {
	a := cmp.Or(r.byID[step.Agent], r.byName[step.Name])
	if a == nil && step.Name != run.LeadID {
		return r.byID[step.Name]
	}
	return a
}

// assign shows an agent's first task, once. Its description stands in for a missing prompt.
func (r *roster) assign(a *agentState, transfer run.Event) {
	if transfer.Text == "" {
		transfer.Text, transfer.Origin = a.Description, run.Origin{}
	}
	if !a.isAssigned && transfer.Text != "" {
		a.isAssigned = true
		transfer.Kind, transfer.Agent, transfer.To = run.Transfer, a.Parent, a.ID
		r.emit(transfer)
	}
}

// begin shows that an agent starts a task, its first or a later one.
func (r *roster) begin(a *agentState, status run.Status) {
	next := ending{outcome: a.outcome, relayed: a.relayed}
	if a.status.IsFinal() {
		next.resumedAt = r.now
	}
	a.status, a.ending = status, next
	r.emit(run.Event{Kind: run.Start, Agent: a.ID, Status: status, Text: a.Description})
}

// end shows how an agent's task ended, unless that has been shown.
func (r *roster) end(a *agentState, status run.Status, why string) {
	if a.status.IsFinal() {
		return
	}
	event := run.Event{Kind: run.End, Agent: a.ID, To: a.Parent, Status: status}
	if status != run.Done {
		event.Text = run.Brief(run.ErrorText(why))
	}
	if status == run.Failed {
		r.fail(a, why)
	}
	a.status, a.endedAt, a.resumeRequested, a.open = status, r.now, false, nil
	r.emit(event)
}

// fail shows an agent's error once, though its own thread and its caller's both
// record it [claude/failures].
func (r *roster) fail(a *agentState, why string) {
	if !a.hasFailed {
		a.hasFailed = true
		r.emit(run.Event{Kind: run.Error, Agent: a.ID, Text: cmp.Or(run.ErrorText(why), "an error")})
	}
}
