package merge

import (
	"time"

	"github.com/agenthue/agenthue/internal/run"
)

// Thread is the steps of one agent.
type Thread struct {
	Task // as far as it is known without the call

	Reader StepReader
	Path   string         // the file whose change means that there is more
	Bodies run.BodyReader // may be nil
	Call   string         // that started the agent, if known; the linker matches by this, not by Task.Call

	// MayHaveNoCall has the agent join at its own time if no call claims it by then.
	// Otherwise it would join only after all else is read.
	MayHaveNoCall bool

	// EndsItself says that each Stop is an end of the agent. Otherwise the agent
	// ends when it is reported to, unless it has no call and nobody would report it.
	EndsItself bool

	// IsJournaled says that a journal reports the agent, which never has a call.
	IsJournaled bool

	// IsJournal marks a thread that has no agent of its own, only reports and tokens.
	IsJournal bool
}

// Threads is a run's threads.
type Threads struct {
	Lead *Thread

	// Find returns the threads that have appeared since its last call. It may
	// return one again, once it knows more of it. It is nil if there are no others.
	Find func() []*Thread

	// CallsComeFirst says that a host writes all of a reply's calls before it starts
	// any of their agents. A live thread can then be matched by its prompt at once.
	CallsComeFirst bool

	// IsConsistent says that the threads are never seen out of step, as in a
	// database, so that nothing is worth waiting for.
	IsConsistent bool
}

// A thread is a Thread as it is being read.
type thread struct {
	*Thread
	buffer
	agent *agentState // nil until it is linked
	state threadState
	order int // in which it was found; the lead's is 0

	arrived        time.Time // when it was found
	isLead         bool
	isPipe         bool
	isForced       bool // its next step must not be blocked again
	hasActed       bool // it has gone past its opening prompts
	isOpeningKnown bool // its opening prompt has been found, or it has none
}

// isLinked reports whether it is known whose thread this is.
func (t *thread) isLinked() bool { return t.agent != nil || t.isLead }

// needsLink reports whether the thread must get its agent before its steps are applied.
func (t *thread) needsLink() bool { return !t.isLinked() && !t.IsJournal }

// recordedType is the agent's type as the thread records it. It outranks the call's,
// which the host may have replaced. Some versions record a teammate's name as its type
// [Claude Code: "by the call that a thread names"].
func (t *thread) recordedType() string {
	if t.Type == t.Name {
		return ""
	}
	return t.Type
}

// origin is where the body of one of the thread's steps can be read again.
func (t *thread) origin(step *Step) run.Origin {
	if t.Bodies == nil {
		return run.Origin{}
	}
	return run.Origin{Bodies: t.Bodies, At: step.At, Part: step.part()}
}
