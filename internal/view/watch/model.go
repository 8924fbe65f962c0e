package watch

import (
	"cmp"
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/here/tmux"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/find"
	"github.com/agenthue/agenthue/internal/run/live"
	"github.com/agenthue/agenthue/internal/run/runteam"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/internal/view/render"
	"github.com/agenthue/agenthue/internal/view/watch/history"
	"github.com/agenthue/agenthue/widget"
)

// A pane fills the middle of the screen, and gives the keys their meaning there.
type pane interface {
	view(width, height int) []string
	move(rows int)   // the cursor; up if negative
	scroll(rows int) // by the wheel or by pages
	sideways(steps int)
	choose()
	click(x, y int)
	hints() string
}

type model struct {
	options Options
	actions []action
	colors
	alerts alerts

	changes  chan struct{}
	goToPane func(tmux.Pane) tea.Msg
	follow   func(live.Target) *live.Monitor
	run      *live.Monitor    // nil while none is open
	machine  *live.Machine    // nil without --all
	next     *live.Target     // to open once the lock is released
	known    []live.Target    // the runs that have been opened or announced
	history  *history.History // of the open run
	team     *agenthue.Team
	markdown render.Markdown

	// How things stood at the last refresh.
	snapshot    run.Snapshot
	lanes       widget.Timeline
	machineRuns []live.Summary // those that have just ended too
	liveRuns    []live.Summary
	hasLooked   bool
	damage      string
	missing     string // why a live run may be missing from the list
	hasShown    bool   // an entry of some run has been on screen
	failure     error  // why there is nothing to show

	feed     *feed
	timeline *timeline
	agents   *agentTable
	runs     *runTable
	tab      pane // the pane that the header has chosen
	overlay  pane // a detail, the help or the theme picker; or nil

	width, height int
	frame         int
	panelScroll   int       // lanes up from the latest
	wake          time.Time // when the next tick is due
	polled        time.Time // when the hosts' signs of life were last read
	showsTimes    bool
	isTyping      bool
	typed, notice string
	newer         *run.Recording
	successor     string    // the id of the last successor that was opened or offered
	commands      []tea.Cmd // to return from this update
}

// Messages of the model's own.
type (
	changed       struct{}
	stopRequested struct{}
	tick          time.Time
	warning       string
	notice        string
	newerRun      run.Recording
)

func newModel(ctx context.Context, options Options) *model {
	m := &model{options: options, actions: actions(), colors: newColors(options), changes: make(chan struct{}, 1), width: 80, height: 24, showsTimes: options.ShowsTimes}
	m.team, m.runs = options.NewTeam(m.theme), &runTable{model: m}
	notify := func() {
		select {
		case m.changes <- struct{}{}:
		default:
		}
	}
	m.follow = func(target live.Target) *live.Monitor {
		m.history = &history.History{}
		return live.Follow(ctx, target, runteam.New(m.team, options.Colors), m.history, notify)
	}
	m.goToPane = func(pane tmux.Pane) tea.Msg { return goToPane(ctx, pane, options.Env) }
	if options.Target == nil {
		like := options.NewTeam(m.theme)
		reader := live.Reader{Env: options.Env, NewRun: func() *runteam.Run { return runteam.New(runteam.NewTeamLike(like), options.Colors) }}
		m.machine, m.tab = reader.FollowAll(ctx, notify), m.runs
	} else {
		m.open(*options.Target)
	}
	return m
}

func (m *model) open(target live.Target) {
	if m.run != nil {
		m.run.Close()
		m.team = m.options.NewTeam(m.theme)
	}
	if m.newer != nil && target.Is(*m.newer) {
		m.newer = nil
	}
	m.run, m.known = m.follow(target), append(m.known, target)
	m.snapshot, m.lanes, m.polled, m.damage, m.panelScroll = run.Snapshot{}, widget.Timeline{}, time.Time{}, "", 0
	m.feed, m.timeline, m.agents = newFeed(m), newTimeline(m), &agentTable{model: m}
	m.tab, m.overlay = m.feed, nil
}

func (m *model) close() {
	if m.run != nil {
		m.run.Close()
	}
}

// locked calls do while it holds the open run's lock.
func (m *model) locked(do func()) {
	if m.run != nil {
		m.run.Lock()
		defer m.run.Unlock()
	}
	do()
}

func (m *model) command(cmd tea.Cmd) { m.commands = append(m.commands, cmd) }

func (m *model) Init() tea.Cmd {
	return tea.Batch(func() tea.Msg { return changed{} }, m.awaitWarning, m.followScheme())
}

func (m *model) awaitWarning() tea.Msg { return warning(<-m.options.Warnings) }

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	m.locked(func() {
		m.handle(msg)
		m.scheduleTick()
	})
	if m.next != nil {
		m.open(*m.next)
		m.next = nil
	}
	commands := m.commands
	m.commands = nil
	return m, tea.Batch(commands...)
}

func (m *model) handle(msg tea.Msg) {
	switch msg := msg.(type) {
	case changed:
		began := time.Now()
		m.refresh()
		m.awaitChange(time.Since(began))
	case tick:
		if time.Time(msg).Equal(m.wake) { // otherwise a sooner tick has replaced this one
			m.wake = time.Time{}
			m.frame++
			if time.Since(m.polled) > time.Second-widget.FrameInterval {
				m.refresh()
			}
		}
	case warning:
		m.notice = string(msg)
		m.command(m.awaitWarning)
	case notice:
		m.notice = string(msg)
	case newerRun:
		m.announce(run.Recording(msg))
	case tea.WindowSizeMsg:
		m.width, m.height = cmp.Or(msg.Width, m.width), cmp.Or(msg.Height, m.height) // 0 is unknown
	case tea.KeyPressMsg:
		m.press(msg)
	case tea.PasteMsg:
		m.typed += text.Line(msg.Content)
	case tea.MouseMsg:
		m.mouse(msg)
	case stopRequested:
		m.suspend(false)
	case tea.ResumeMsg:
		m.command(tea.Batch(m.followScheme(), m.askColors()))
	default:
		m.updateColors(msg)
	}
}

// awaitChange sleeps before it waits for a change, so that a fast writer does not cause
// a frame for each line. It sleeps longer if the last refresh was slow.
func (m *model) awaitChange(took time.Duration) {
	const share = 20
	rest := min(max(30*time.Millisecond, share*took), time.Second)
	if m.run == nil || !m.run.IsLoaded && m.hasShown {
		rest = max(rest, 200*time.Millisecond)
	}
	m.command(func() tea.Msg {
		time.Sleep(rest)
		<-m.changes
		return changed{}
	})
}

// refresh takes in what the readers have found, and the time that has passed.
func (m *model) refresh() {
	// While an agent waits, ask the host at every refresh, so that an answered prompt goes at once.
	isDue := time.Since(m.polled) > time.Second-widget.FrameInterval || m.snapshot.Counts[run.Waiting] > 0
	if isDue && (m.run == nil || m.run.IsLoaded) { // a run may not say which it is until it is read
		m.polled = time.Now()
	}
	if m.machine != nil {
		m.machineRuns, m.hasLooked = m.machine.Runs()
		m.liveRuns = slices.DeleteFunc(slices.Clone(m.machineRuns), func(s live.Summary) bool { return !s.IsLive })
		if warning := m.machine.Warning(); warning != m.missing {
			m.missing, m.notice = warning, warning
		}
	}
	if m.run != nil {
		if isDue && !m.run.IsLog {
			m.run.NoteHosts(find.RunningHosts(m.options.Env))
		}
		m.refreshRun()
		if isDue {
			m.followSuccessor()
		}
		for i := range m.liveRuns {
			m.followMove(m.liveRuns[i].Recording)
		}
	}
	m.alert()
}

func (m *model) refreshRun() {
	wasLive := m.snapshot.IsLive
	m.snapshot = m.run.Snapshot()
	if wasLive && !m.snapshot.IsLive {
		m.known = []live.Target{m.run.Target} // the human may have resumed an earlier run
	}
	m.lanes = lanesOf(m.run, m.snapshot)
	m.feed.forgetStale()
	m.timeline.preview.forgetStale()
	m.hasShown = m.hasShown || m.machine != nil || m.feed.all().Len() > 0
	if m.damage != m.run.Damage {
		m.damage, m.notice = m.run.Damage, m.run.Damage
	}
	switch err := m.run.Err; {
	case err != nil && !m.hasShown:
		m.failure = err
		m.command(tea.Quit)
	case err != nil:
		m.notice, m.run.Err = err.Error(), nil
	}
}

// scheduleTick turns spinners while agents write, and runs clocks while a run is
// live. Otherwise it wakes seldom, so that a quiet run costs nothing.
func (m *model) scheduleTick() {
	interval := 10 * time.Second
	switch {
	case m.tab != m.runs && m.snapshot.Counts[run.Running] > 0 && m.snapshot.Quiet < run.SilentAfter:
		interval = widget.FrameInterval
	case m.snapshot.IsLive || m.awaitsSuccessor() || len(m.liveRuns) > 0:
		interval = time.Second
	}
	if due := time.Now().Add(interval); m.wake.IsZero() || due.Before(m.wake) {
		m.wake = due
		m.command(tea.Tick(interval, func(time.Time) tea.Msg { return tick(due) }))
	}
}

// pane is the one that takes the keys.
func (m *model) pane() pane {
	if m.overlay != nil {
		return m.overlay
	}
	return m.tab
}

func (m *model) show(tab pane) {
	if m.run == nil && tab != m.runs {
		return
	}
	m.tab, m.overlay = tab, nil
	if tab == m.runs {
		m.runs.load()
	}
}

// showAgent opens an agent's feed, or everyone's for "".
func (m *model) showAgent(id string) {
	if m.run != nil {
		m.feed.switchTo(id)
		m.show(m.feed)
	}
}
