package claude

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// /clear begins a new session, while background agents and teammates work on. They
// keep their ids, and their later lines go to the new session's folder, but nothing
// there says who they are. So the session before is read for that.

// carryOver finds the agents that work on from the session before. It reports false
// if it should be tried again, because the host may not have written enough yet.
func (f *finder) carryOver(ctx context.Context) (isDecided bool) {
	if !f.opening.isCleared {
		return true
	}
	all, own := f.sessions, &sessionFile{path: f.lead}
	if all == nil {
		all = listSessions(f.Cache, f.dir)
	}
	before := all.before(own)
	if before == nil {
		return time.Since(f.opening.began).Abs() > clearTakes
	}
	if !own.sharesAgent(before) && !all.mayHaveTeam(before) {
		return true
	}
	earlier, agents := readUntil(ctx, before.path, all, f.opening.began)
	var launches []merge.Step
	for _, a := range agents {
		if a.Parent == "" || a.Started.IsZero() { // the lead, a peer, or an agent that started later
			continue
		}
		task := merge.Task{AgentInfo: a.AgentInfo, Prompt: a.Description, IsTeammate: earlier.teammates[a.Name]}
		if task.StartedIn == "" {
			task.StartedIn = stemOf(before.path)
		}
		isAtWork := !a.Status.IsFinal() && (task.IsTeammate || own.agents()[a.ID])
		f.carried[a.ID] = carriedAgent{task, isAtWork}
		if isAtWork {
			f.teammates[a.Name] = f.teammates[a.Name] || task.IsTeammate
			for path, id := range earlier.panes {
				if id == a.ID {
					f.addPane(teammateFile{path, id, a.Name}, f.opening.began)
				}
			}
			// Just after the lead's first line, which names the run's folder.
			launches = append(launches, merge.Step{Kind: merge.Launch, Time: f.opening.began.Add(time.Nanosecond), Agent: a.ID, Task: &task, Status: a.Status})
		}
	}
	f.addSteps(launches...)
	return true
}

// A carriedAgent is an agent of the session before.
type carriedAgent struct {
	merge.Task
	isAtWork bool // or else it had ended, and joins only if it is resumed
}

// describeCarried tells a thread what is known of its agent from the session before.
func (f *finder) describeCarried(t *merge.Thread) {
	a, ok := f.carried[t.ID]
	if !ok {
		return
	}
	t.AgentInfo, t.IsTeammate, t.MayHaveNoCall = a.AgentInfo, a.IsTeammate, !a.isAtWork
	// The result of a call that was made before /clear cannot be paired with its agent.
	t.EndsItself = a.Call != "" && !a.IsBackground && !a.IsTeammate
}

// addPane follows a teammate that has a session of its own, for as long as this
// session was the open one.
func (f *finder) addPane(file teammateFile, since time.Time) {
	var until time.Time
	if later := f.laterSession(); later != nil {
		until = later.opening().began
		if info, err := os.Stat(file.path); err == nil && info.ModTime().After(until) {
			f.later = append(f.later, laterRun{later.path, until})
		}
	}
	t := f.Thread(file.path, func() merge.Parser { return &parser{isChild: true, since: since, until: until} })
	t.ID, t.Name, t.IsTeammate = file.id, file.name, true
	f.panes[file.path], f.teammates[file.name], f.found = file.id, true, append(f.found, t)
}

// laterSession is the session that /clear began as it ended this one, or nil.
// If that session is the one reading this one, it leaves out the later events itself.
func (f *finder) laterSession() *sessionFile {
	if f.sessions != nil || !isClosed(f.lead) {
		return nil
	}
	all := listSessions(f.Cache, f.dir)
	for _, other := range all.since(f.opening.began) {
		if before := all.before(other); before != nil && before.path == f.lead {
			return other
		}
	}
	return nil
}

// noteLaterLines adds a gap if a neighbour is a session in which this one's sub-agents
// work on after /clear.
func (f *finder) noteLaterLines(path string, later opening) {
	if !later.isCleared || !later.began.After(f.opening.began) {
		return
	}
	for _, name := range merge.Names(subagentsOf(path)) {
		id, isMeta := agentOfFile(name)
		if f.threads[filepath.Join(f.homes[0], "agent-"+id)] != nil && (!isMeta || !isFinished(filepath.Join(subagentsOf(path), name))) {
			f.later = append(f.later, laterRun{path, later.began})
			return
		}
	}
}

// isFinished reads an agent's details, which /clear also copies for those that have just ended.
func isFinished(meta string) bool {
	data, _ := fileio.Read(meta, nil)
	return gjson.GetBytes(data, "finished").Bool()
}

// A laterRun is a session that has some of the work of this one's agents.
type laterRun struct {
	path  string
	began time.Time
}

// addGap says once that the totals lack that work, and names the first run that has it.
func (f *finder) addGap() {
	if len(f.later) > 0 && !f.hasGap {
		first := slices.MinFunc(f.later, func(a, b laterRun) int { return a.began.Compare(b.began) })
		f.addSteps(merge.Step{Kind: merge.Gap, Time: first.began, Text: "what agents did after /clear, which is in the run " + stemOf(first.path)})
		f.hasGap = true
	}
}

// addSteps adds steps that no file holds.
func (f *finder) addSteps(steps ...merge.Step) {
	f.found = append(f.found, &merge.Thread{Reader: &fixedSteps{steps}, IsJournal: true})
}

type fixedSteps struct{ steps []merge.Step }

func (f *fixedSteps) Next(int) (steps []merge.Step, read int, err error) {
	steps, f.steps = f.steps, nil
	return steps, 0, io.EOF
}

// readUntil tells how a session's agents stood at a moment.
func readUntil(ctx context.Context, path string, all sessions, moment time.Time) (*finder, []*run.Agent) {
	in, state := &run.Input{Path: path, IsFile: true}, &stateAt{moment: moment}
	files, out := merge.NewFiles(in), &run.Emitter{Sink: state}
	f := newFinder(files, path)
	f.sessions = all
	out.Open(run.Recording{Format: Format{}})
	lead := files.Thread(path, func() merge.Parser { return &parser{} })
	// If it cannot be read to its end, the agents that are missed join with their next lines.
	_ = merge.Read(ctx, in, merge.Threads{Lead: lead, Find: func() []*merge.Thread { return f.find(ctx) }}, out)
	return f, state.Agents
}

// A stateAt is a sink that leaves out what happened after a moment.
type stateAt struct {
	run.State
	moment time.Time
}

func (s *stateAt) Event(e *run.Event) error {
	if !e.Time.After(s.moment) {
		s.Apply(e)
	}
	return nil
}

func (*stateAt) Damaged(string, int, string) {}
func (*stateAt) CaughtUp() error             { return nil }
