package merge

import "github.com/agenthue/agenthue/internal/run"

// isConclusive reports whether a Return or a Report has an answer or an end that is
// news. a is the agent that it tells of, and may be nil.
func (p *applier) isConclusive(a *agentState, report *Step) bool {
	if a == nil || report.Status != "" && !report.Status.IsFinal() {
		return false
	}
	return report.Key == "" || !p.reports.isRepeat(a.ID, report.Key, report.IsCopy)
}

// report applies a Report. a is nil if its agent has not joined.
func (p *applier) report(a *agentState, step *Step) {
	if a == nil {
		p.link.keepEarlyReport(step)
		return
	}
	if step.Key != "" && !p.reports.add(a.ID, step.Key, step.IsCopy) { // [Claude Code: "a report that is written twice"]
		return
	}
	p.agents.describe(a, step.Task)
	isDone, hasThread := step.Status == run.Done, len(a.threads) > 0
	mayBeStale := a.endsItself && hasThread && !step.IsLast && step.Key == ""
	callerAwaits := a.call != nil && !a.call.hasReturned && !a.call.IsBackground
	switch {
	case step.Status == run.Idle: // its own thread, if it has one, ends its turn [Claude Code: "teammates rest between turns"]
		if !hasThread {
			p.agents.emit(run.Event{Kind: run.TurnEnd, Agent: a.ID})
		}
	case isDone && mayBeStale:
		// It may tell of an earlier task, and the agent's own thread will end this one
		// [opencode: "a report of an agent that ends itself"].
	case isDone && callerAwaits && !hasThread:
		// The call's result comes next, with the whole answer [pi: "a call's result has the whole answer"].
		p.count(a, step.Reply)
	default:
		p.conclude(a, step, step.Status, a.isOfNewTask(step))
	}
}

// isOfNewTask reports whether a report tells of a task after the agent's last end [claude/resume].
func (a *agentState) isOfNewTask(report *Step) bool {
	hasNewAnswer := report.Text != "" && startOf(report.Text) != a.outcome
	switch {
	case report.IsLast:
		return false
	case a.resumeRequested:
		return report.isOriginal() || hasNewAnswer
	}
	return report.isOriginal() && hasNewAnswer && report.Status == run.Done && !a.hasSaid(report.Text)
}

// conclude applies a report of how an agent stands. A report with no status has only
// the answer. If isNewTask, an agent that had ended did another task unseen.
func (p *applier) conclude(a *agentState, step *Step, status run.Status, isNewTask bool) {
	// It tells of the task before [Codex: "a report of the task before"].
	if !step.Time.IsZero() && step.Time.Before(a.resumedAt) {
		return
	}
	p.count(a, step.Reply)
	if status == run.Queued && !a.hasActed && a.status != status { // [pi: "a queued agent"]
		p.agents.begin(a, status)
	}
	if status != "" && !status.IsFinal() {
		return
	}
	if a.status.IsFinal() && isNewTask { // [opencode/stream]
		p.agents.begin(a, run.Running)
	}
	// Where the agent's own lines are missing, the report is all that it said [claude/stream].
	answer := startOf(step.Text)
	hasAnswer := answer != "" && (status == run.Done || status == "")
	lacksAnswer := !a.status.IsFinal() || a.status == run.Done && a.outcome == ""
	if hasAnswer && lacksAnswer && !a.spokeLast && !a.hasSaid(step.Text) {
		a.spokeLast, a.lastSaid = true, answer
		if p.isLive {
			a.relayed = append(a.relayed, answer)
		}
		p.agents.emit(run.Event{Kind: run.Message, Agent: a.ID, Text: step.Text})
	}
	if status != "" && !a.status.IsFinal() {
		a.outcome = answer
		p.agents.end(a, status, step.Text)
	}
}
