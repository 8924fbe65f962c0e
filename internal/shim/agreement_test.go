package shim_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/runteam"
	"github.com/agenthue/agenthue/internal/shim"
	"github.com/agenthue/agenthue/palette"
	"github.com/agenthue/agenthue/theme"
)

// A play is a session whose events can also be given to readers one at a time.
type play struct {
	*session
	events   []run.Event
	working  []string
	together [][]string // who was at work as each agent started
}

func newPlay(t *testing.T) *play {
	p := &play{session: newSession(t)}
	p.events = []run.Event{{Kind: run.Open, Recording: &p.cat(colorprofile.TrueColor).Recording}}
	p.describe(run.AgentInfo{ID: run.LeadID, Name: run.LeadID})
	return p
}

func (p *play) describe(info run.AgentInfo) {
	p.events = append(p.events, run.Event{Kind: run.Join, Agent: info.ID, Info: &info})
}

func (p *play) happen(kind run.Kind, id string, status run.Status) {
	p.events = append(p.events, run.Event{Kind: kind, Agent: id, Status: status, Time: time.Now()})
}

func (p *play) start(info run.AgentInfo) {
	p.session.start(info.ID, info.Type)
	p.describe(info)
	p.happen(run.Start, info.ID, run.Running)
	p.working = append(p.working, info.ID)
	p.together = append(p.together, slices.Clone(p.working))
}

func (p *play) end(id string) {
	p.session.end(id)
	p.happen(run.End, id, run.Done)
	p.working = slices.DeleteFunc(p.working, func(other string) bool { return other == id })
}

// A reader is cat, status or watch.
type reader struct {
	*runteam.Run
	read int
}

func (p *play) reader(profile colorprofile.Profile) *reader {
	r := &reader{Run: runteam.New(runteam.NewTeam(theme.Default(), profile, agenthue.ByOrder), p.options())}
	r.advance(p, len(p.events))
	return r
}

func (p *play) watch(profile colorprofile.Profile) *reader {
	r := p.reader(profile)
	r.Share()
	return r
}

func (r *reader) advance(p *play, events int) {
	for ; events > 0 && r.read < len(p.events); events, r.read = events-1, r.read+1 {
		r.Apply(&p.events[r.read])
	}
}

var trueColor = palette.New(theme.Default(), colorprofile.TrueColor)

// looks has each agent's badge as it was first seen.
type looks map[string]string

func (l looks) see(t *testing.T, who, id, badge string) {
	t.Helper()
	if first, seen := l[id]; seen && first != badge {
		t.Fatalf("%s draws %s as %q, and it was %q", who, id, badge, first)
	}
	l[id] = badge
}

// seeAll takes the agents of a reader of any profile but 16 colours.
func (l looks) seeAll(t *testing.T, who string, r *reader) {
	t.Helper()
	for _, a := range r.Agents[1:] {
		id := r.Team.Identity(a.ID)
		placement := id.Placement()
		if r.Team.Palette().Profile() < colorprofile.ANSI {
			placement.Mark = 0
		}
		l.see(t, who, a.ID, agenthue.NewTeam(agenthue.WithPalette(trueColor)).Join(a.ID, agenthue.WithLabel(id.Label()), agenthue.WithPlacement(placement)).Badge())
	}
}

// wantFloors checks that agents who worked together kept their floors, and that no two have one label.
func (p *play) wantFloors(r *reader) {
	p.Helper()
	for _, ids := range p.together {
		newest := r.Team.Identity(ids[len(ids)-1])
		for _, id := range append([]string{run.LeadID}, ids[:len(ids)-1]...) {
			other, floor := r.Team.Identity(id), palette.Floor{Separation: 14, WorstView: 7}
			if other.Slot() < 0 || newest.Slot() < 0 {
				floor = palette.Floor{Separation: 10, WorstView: 4}
			}
			if !palette.Measure([]palette.Swatch{newest.Swatch(), other.Swatch()}).Meets(floor) {
				p.Fatalf("%s is %+v, and %s is %+v", newest.Name(), newest.Placement(), id, other.Placement())
			}
		}
	}
	labels := map[string]bool{}
	for _, a := range r.Agents {
		labels[r.Team.Identity(a.ID).Label()] = true
	}
	if len(labels) != len(r.Agents) {
		p.Errorf("%d agents have the labels %v", len(r.Agents), labels)
	}
}

func (p *play) ledgerFile() string {
	return filepath.Join(p.env.StateDir(), "runs", "claude."+p.id+".json")
}

// step starts or ends an agent, and returns the news of it.
func (p *play) step(chance *rand.Rand, types ...string) shim.Agent {
	if len(p.working) == 5 || len(p.working) > 0 && chance.IntN(10) < 4 {
		id := p.working[chance.IntN(len(p.working))]
		p.end(id)
		return shim.Agent{ID: id, Status: "done"}
	}
	id, agentType := fmt.Sprint("t", len(p.together)), types[chance.IntN(len(types))]
	p.start(run.AgentInfo{ID: id, Type: agentType, Call: id})
	return shim.Agent{ID: id, Type: agentType}
}

func TestEveryoneAgreesInWhateverOrderTheyHearOfAgents(t *testing.T) {
	profiles := []colorprofile.Profile{colorprofile.TrueColor, colorprofile.ANSI256, colorprofile.NoTTY}
	for seed := range uint64(20) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			p, chance, seen := newPlay(t), rand.New(rand.NewPCG(seed, 2)), looks{}
			shimFrom := chance.IntN(80) // the host has a shim from this step on, if it comes
			var watches [2]*reader
			var news []shim.Agent
			for step := range 60 {
				if a := p.step(chance, "Explore", "Plan", "reviewer"); step >= shimFrom {
					news = append(news, a)
				}
				which, profile := chance.IntN(len(watches)), profiles[chance.IntN(len(profiles))]
				switch chance.IntN(12) {
				case 0:
					seen.seeAll(t, "status", p.watch(profile))
				case 1:
					r := p.reader(profile)
					seen.seeAll(t, "cat", r)
					r.Share()
					watches[which] = r
				case 2:
					watches[which] = nil
				case 3:
					p.watch(colorprofile.ANSI)
				}
				if r := watches[which]; r != nil {
					r.advance(p, chance.IntN(8))
					seen.seeAll(t, "watch", r)
				}
				if len(news) > 0 {
					for id, badge := range byID(p.answer(shim.Question{PID: os.Getpid(), Agents: news})) {
						seen.see(t, "the host", id, badge.Drawn)
					}
					news = nil
				}
			}
			report := p.reader(colorprofile.TrueColor)
			seen.seeAll(t, "report", report)
			p.wantFloors(report)
		})
	}
}

func TestShimsAndReadersThatRaceAgree(t *testing.T) {
	p := newPlay(t)
	p.ask()
	var group sync.WaitGroup
	for i := range 5 {
		p.start(run.AgentInfo{ID: fmt.Sprint("t", i), Type: "Explore"})
	}
	badges, readers := make([]shim.Badge, 5), make([]*reader, 5)
	for i, id := range p.working {
		group.Go(func() { badges[i] = p.ask(shim.Agent{ID: id, Type: "Explore"})[id] })
		group.Go(func() { readers[i] = p.watch(colorprofile.TrueColor) })
	}
	group.Wait()
	seen := looks{}
	for i, badge := range badges {
		seen.see(t, "the host", badge.ID, badge.Drawn)
		seen.seeAll(t, "watch", readers[i])
	}
	p.wantFloors(readers[0])
}

func TestAWatchKeepsItsColoursWhateverBecomesOfTheLedger(t *testing.T) {
	for name, harm := range map[string]func(*play) error{
		"pruned":       func(p *play) error { return os.RemoveAll(p.env.StateDir()) },
		"emptied":      func(p *play) error { return os.WriteFile(p.ledgerFile(), nil, 0o600) },
		"lost entries": func(p *play) error { return os.Remove(p.ledgerFile() + "l") },
		"read-only":    func(p *play) error { return os.Mkdir(p.ledgerFile()+".new", 0o700) },
		"newer":        func(p *play) error { return os.WriteFile(p.ledgerFile(), []byte(`{"version":99}`), 0o600) },
	} {
		t.Run(name, func(t *testing.T) {
			p, chance, seen := newPlay(t), rand.New(rand.NewPCG(1, 2)), looks{}
			watch := p.watch(colorprofile.TrueColor)
			for step := range 60 {
				if p.step(chance, "Explore", "reviewer"); step == 20 {
					if err := harm(p); err != nil {
						t.Fatal(err)
					}
				}
				watch.advance(p, len(p.events))
				seen.seeAll(t, "watch", watch)
			}
			if p.wantFloors(watch); name == "pruned" || name == "emptied" {
				seen.seeAll(t, "report", p.reader(colorprofile.TrueColor))
			}
		})
	}
}

func TestAHostKeepsItsColoursThroughACrashOrWithNowhereToWrite(t *testing.T) {
	for _, canWrite := range []bool{true, false} {
		p, chance, seen := newPlay(t), rand.New(rand.NewPCG(1, 2)), looks{}
		if !canWrite {
			p.env = func(string) string { return "" }
		}
		for step := range 40 {
			for id, badge := range p.ask(p.step(chance, "Explore", "reviewer")) {
				seen.see(t, "the host", id, badge.Drawn)
			}
			if step == 20 && canWrite {
				p.fleet = fleet{"reviewer": "pink"} // so that the transcript alone would give other colours
				if err := os.WriteFile(p.ledgerFile(), nil, 0o600); err != nil {
					t.Fatal(err)
				}
			}
		}
		report := p.reader(colorprofile.TrueColor)
		seen.seeAll(t, "report", report)
		p.wantFloors(report)
	}
}

func TestAnAgentThatTheLedgerLacksKeepsClearOfLaterOnes(t *testing.T) {
	p := newPlay(t)
	p.ask()
	p.start(run.AgentInfo{ID: "missed", Type: "Explore"})
	for _, id := range []string{"t1", "t2", "t3", "t4"} {
		p.start(run.AgentInfo{ID: id, Type: "Explore"})
		p.ask(shim.Agent{ID: id, Type: "Explore"})
		p.end(id)
		p.ask(shim.Agent{ID: id, Status: "done"})
	}
	p.wantFloors(p.reader(colorprofile.TrueColor))
}

func TestAgentsWhoseCallsHaveOneIDDiffer(t *testing.T) {
	for _, hasShim := range []bool{true, false} {
		p, seen := newPlay(t), looks{}
		p.ask()
		watch := p.watch(colorprofile.TrueColor)
		for _, id := range []string{"a1", "a2", "a3"} {
			p.start(run.AgentInfo{ID: id, Type: "Explore", Call: "call_0"})
			if hasShim {
				seen.see(t, "the host", id, p.ask(shim.Agent{ID: id, Type: "Explore", Aliases: []string{"call_0"}})[id].Drawn)
			}
			watch.advance(p, len(p.events))
		}
		p.end("a1")
		watch.advance(p, 1)
		seen.seeAll(t, "watch", watch)
		seen.seeAll(t, "report", p.reader(colorprofile.TrueColor))
		if p.wantFloors(watch); len(p.ledger().Workers) != 3 {
			t.Errorf("the workers are %+v", p.ledger().Workers)
		}
	}
}

func TestACallsIDThatComesLateLeavesOneWorker(t *testing.T) {
	p := newPlay(t)
	p.ask(shim.Agent{ID: "call", Type: "Explore"})
	watch := p.watch(colorprofile.TrueColor)
	p.start(run.AgentInfo{ID: "a1", Type: "Explore"})
	p.describe(run.AgentInfo{ID: "a1", Type: "Explore", Call: "call"})
	watch.advance(p, len(p.events))
	if badges := p.ask(shim.Agent{ID: "call"}); len(badges) != 2 || badges["call"].Drawn != watch.Team.Identity("a1").Badge() {
		t.Errorf("got %+v", badges)
	}
}

func TestATypeThatComesLateChangesOnlyTheLabel(t *testing.T) {
	p := newPlay(t)
	p.start(run.AgentInfo{ID: "a1", Type: "agent"})
	cat := p.reader(colorprofile.TrueColor)
	before := cat.Team.Identity("a1")
	p.describe(run.AgentInfo{ID: "a1", Type: "reviewer"})
	cat.advance(p, 1)
	if id := cat.Team.Identity("a1"); id.Swatch() != before.Swatch() || id.Label() != "reviewer 1" {
		t.Errorf("%+v became %s, %+v", before.Placement(), id, id.Placement())
	}
}

func TestTheHostsNameForATypeOutranksTheTranscripts(t *testing.T) {
	p, seen := newPlay(t), looks{}
	p.ask()
	for range 2 {
		for _, id := range []string{"a1", "a2"} {
			seen.see(t, "the host", id, p.ask(shim.Agent{ID: id, Type: "kit:scout"})[id].Drawn)
			p.describe(run.AgentInfo{ID: id, Type: "scout"})
		}
		seen.seeAll(t, "status", p.watch(colorprofile.TrueColor))
	}
}

func TestTheLeadsColourChangesNobodyElsesWheneverItIsWritten(t *testing.T) {
	seen := looks{}
	for at := range 3 {
		p := newPlay(t)
		for i := range 3 {
			if i == at {
				p.describe(run.AgentInfo{ID: run.LeadID, Name: run.LeadID, Color: "white"})
			}
			p.start(run.AgentInfo{ID: fmt.Sprint("t", i), Type: "Explore"})
		}
		if at == 0 {
			p.events = slices.Delete(p.events, 1, 2) // it has the colour from the first
		}
		p.describe(run.AgentInfo{ID: run.LeadID, Name: run.LeadID})
		report := p.reader(colorprofile.TrueColor)
		seen.seeAll(t, "report", report)
		p.wantFloors(report)
	}
}

func TestTheLeadDoesNotGoBackToAColourThatIsTaken(t *testing.T) {
	s := newSession(t)
	s.fleet = fleet{}
	exact := agenthue.NewTeam().Join("", agenthue.WithColor("blue")).Swatch().Fill.String()
	if got := s.ask(shim.Agent{ID: "lead", Color: "blue"})["lead"].Fill.Hex; got != exact {
		t.Errorf("a lead with nobody beside it is %s, and blue is %s", got, exact)
	}
	s.ask(shim.Agent{ID: "lead", Color: "green"})
	s.ask(shim.Agent{ID: "lead", Color: "default"})
	for i := range 40 {
		id := fmt.Sprint("t", i)
		s.ask(shim.Agent{ID: id, Color: "green"})
		if entry, _ := s.ledger().Find(id); entry.Shade == 0 {
			wantApart(t, s.ask(shim.Agent{ID: "lead", Color: "green"}), palette.Floor{Separation: 10, WorstView: 4})
			return
		}
		s.ask(shim.Agent{ID: id, Status: "done"})
	}
	t.Error("green was never given out again")
}

func TestAWaitKeepsItsStart(t *testing.T) {
	s := newSession(t)
	s.ask(shim.Agent{ID: "a", Status: "waiting"})
	since := s.ledger().Waiting["a"]
	if s.ask(shim.Agent{ID: "a", Status: "waiting"}); since.IsZero() || !s.ledger().Waiting["a"].Equal(since) {
		t.Errorf("%v became %v", since, s.ledger().Waiting)
	}
}

func TestAReaderThatAShimOvertakesTakesItsColoursWithNoMarks(t *testing.T) {
	p, seen := newPlay(t), looks{}
	p.ask()
	for _, id := range []string{"t1", "t2", "t3"} {
		p.start(run.AgentInfo{ID: id, Type: "Explore"})
	}
	p.end("t3")
	watch := p.reader(colorprofile.TrueColor)
	for _, id := range []string{"t2", "t1", "t4"} {
		seen.see(t, "the host", id, p.ask(shim.Agent{ID: id, Type: "Explore"})[id].Drawn)
	}
	watch.Share()
	seen.seeAll(t, "watch", watch)
	if label := watch.Team.Identity("t3").Label(); label != "Explore 4" {
		t.Errorf("t3 is %s", label)
	}
}

func TestUnderAnotherThemeAgentsKeepTheirHuesAndThePalettesFloors(t *testing.T) {
	p, chance := newPlay(t), rand.New(rand.NewPCG(1, 2))
	p.ask()
	for range 60 {
		p.ask(p.step(chance, "Explore"))
	}
	light, _ := theme.Builtin("gruvbox-light")
	chosen, other := p.reader(colorprofile.TrueColor), &reader{Run: runteam.New(runteam.NewTeam(light, colorprofile.TrueColor, agenthue.ByOrder), p.options())}
	other.advance(p, len(p.events))
	for _, ids := range p.together {
		var swatches []palette.Swatch
		for _, id := range ids {
			swatch := other.Team.Identity(id).Swatch()
			if gap := math.Remainder(swatch.Fill.Hue()-chosen.Team.Identity(id).Swatch().Fill.Hue(), 360); math.Abs(gap) > 30 {
				t.Fatalf("the hue of %s moved by %.0f°", id, gap)
			}
			swatches = append(swatches, swatch)
		}
		if len(ids) > 1 && !palette.Measure(swatches).Meets(other.Team.Palette().Floor(16)) {
			t.Fatalf("%v are %v", ids, swatches)
		}
	}
}

func TestAnAgentThatWorksOnKeepsItsLookWithNoShim(t *testing.T) {
	for _, hasLedger := range []bool{true, false} {
		p, seen := newPlay(t), looks{}
		p.start(run.AgentInfo{ID: "t1", Type: "Explore"})
		p.start(run.AgentInfo{ID: "t2", Type: "Explore"})
		before := p.reader(colorprofile.TrueColor)
		if seen.seeAll(t, "cat", before); hasLedger {
			before.Share()
		}
		p.id = "second"
		p.write("user", "Next.")
		p.events[0].Recording = &p.cat(colorprofile.TrueColor).Recording
		p.events, p.working, p.together = p.events[:2], nil, nil
		watch := p.watch(colorprofile.TrueColor)
		p.start(run.AgentInfo{ID: "t2", Type: "Explore", StartedIn: "first"})
		p.start(run.AgentInfo{ID: "t3", Type: "Explore"})
		cat := p.reader(colorprofile.TrueColor)
		watch.advance(p, len(p.events))
		seen.seeAll(t, "cat", cat)
		seen.seeAll(t, "watch", watch)
		p.wantFloors(watch)
	}
}
