package runtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/aymanbagabas/go-udiff"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/find"
)

// A Write is one change to a run on disk, which a follower may see a while after
// the one before.
type Write struct {
	After time.Duration
	Do    func() (path string)
}

// Follow reads a run live, on a clock of its own. Each time that the reader
// waits, some more of the writes are made.
func Follow(t *testing.T, request find.Request, writes []Write, rng *rand.Rand) *Log {
	t.Helper()
	return follow(t, request, &replayer{writes: writes, rng: rng, now: time.Now()})
}

func follow(t *testing.T, request find.Request, r *replayer) *Log {
	t.Helper()
	l := &Log{}
	request.Follow, request.Watcher = true, r
	if err := find.Read(t.Context(), request, l); !errors.Is(err, errOver) {
		t.Fatalf("following ended with %v", err)
	}
	return l
}

var errOver = errors.New("nothing more will be written")

type replayer struct {
	writes   []Write
	rng      *rand.Rand
	now      time.Time
	isPolled bool
	races    bool     // it also writes while the reader is at work
	unseen   []string // changed since the last wait
}

func (r *replayer) Watch(string) {}

func (r *replayer) Now() time.Time {
	for r.races && len(r.writes) > 0 && r.writes[0].After == 0 && r.rng.IntN(3) == 0 {
		r.unseen, r.writes = append(r.unseen, r.writes[0].Do()), r.writes[1:]
	}
	return r.now
}

func (r *replayer) Wait(_ context.Context, deadline time.Time) (changed []string, err error) {
	switch {
	case len(r.unseen) > 0:
		changed, r.unseen = r.unseen, nil
		return changed, nil
	case len(r.writes) == 0 && deadline.IsZero() && r.isPolled:
		return nil, errOver
	case len(r.writes) == 0 && deadline.IsZero():
		r.isPolled = true
		return nil, nil
	case !deadline.IsZero() && (len(r.writes) == 0 || r.now.Add(r.writes[0].After).After(deadline)):
		if len(r.writes) > 0 {
			r.writes[0].After -= deadline.Sub(r.now)
		}
		r.now = deadline
		return nil, nil
	}
	count := 1
	if r.rng.IntN(8) == 0 { // the follower is suspended
		count += r.rng.IntN(len(r.writes))
	}
	for _, write := range r.writes[:count] {
		r.now, changed = r.now.Add(write.After), append(changed, write.Do())
	}
	r.writes = r.writes[count:]
	return changed, nil
}

// Replay writes a run's files line by line, in many interleavings, and follows
// it. Each agent must get the words and endings that the finished run gives it.
// REPLAYS sets how many of each kind are tried.
func Replay(t *testing.T, files []txtar.File) {
	t.Helper()
	replays, _ := strconv.Atoi(os.Getenv("REPLAYS"))
	for seed := range cmp.Or(replays, 6) {
		for _, order := range []order{inTime, anyOrder, anyOrderSlowly} {
			dir, rng := t.TempDir(), rand.New(rand.NewPCG(uint64(seed), uint64(order)))
			request := In(dir, files[0].Name)
			Append(t, request.Path, "")
			live := follow(t, request, &replayer{writes: interleave(t, dir, files, order, rng), rng: rng, now: time.Now(), races: seed%2 == 0})
			want, got := Read(t, request).Accounts(order == anyOrderSlowly), live.Accounts(order == anyOrderSlowly)
			if got != want {
				t.Fatalf("order %d, seed %d:\n%s\nlive:\n%s", order, seed, udiff.Unified("finished", "live", want, got), live)
			}
			_ = os.RemoveAll(dir)
		}
	}
}

type order int

const (
	inTime   order = iota // as the lines' times say, with pauses of any length
	anyOrder              // each file at its own pace, with no pause

	// anyOrderSlowly lets a file lag for longer than a reader waits. An answer may
	// then be shown from its report, before the words that led to it.
	anyOrderSlowly
)

type fileLine struct {
	path, text string
	time       time.Time
}

func interleave(t *testing.T, dir string, files []txtar.File, order order, rng *rand.Rand) (writes []Write) {
	var queues [][]fileLine
	var paces []float64
	for _, file := range files {
		if queue := linesOf(filepath.Join(dir, realName(file.Name)), string(file.Data)); len(queue) > 0 {
			queues, paces = append(queues, queue), append(paces, 0.02+rng.ExpFloat64())
		}
	}
	for len(queues) > 0 {
		next, soonest := 0, 0.0
		for i, queue := range queues {
			wait := rng.ExpFloat64() / paces[i]
			if i == 0 || order == inTime && queue[0].time.Before(queues[next][0].time) || order != inTime && wait < soonest {
				next, soonest = i, wait
			}
		}
		line, pause := queues[next][0], time.Duration(0)
		queues[next] = queues[next][1:]
		if len(queues[next]) == 0 {
			queues, paces = slices.Delete(queues, next, next+1), slices.Delete(paces, next, next+1)
		}
		if order != anyOrder && rng.IntN(3) == 0 {
			pause = time.Duration(rng.IntN(5000)) * time.Millisecond
		}
		pieces := []string{line.text}
		if cut := rng.IntN(len(line.text)); rng.IntN(6) == 0 {
			pieces = []string{line.text[:cut], line.text[cut:]}
		}
		for _, piece := range pieces {
			writes = append(writes, Write{pause, func() string { Append(t, line.path, piece); return line.path }})
			pause = 0
		}
	}
	return writes
}

// linesOf gives a line with no time that of the line before. A file of lines
// with none at all comes last, and any other file first, whole.
func linesOf(path, content string) (lines []fileLine) {
	if filepath.Ext(path) == ".json" && content != "" {
		return []fileLine{{path: path, text: content}}
	}
	stamp := regexp.MustCompile(`"(?:timestamp|written_at)": ?"([^"]+)"`)
	var at time.Time
	if !stamp.MatchString(content) {
		at = time.Now().AddDate(100, 0, 0)
	}
	for text := range strings.Lines(content) {
		for _, match := range stamp.FindAllStringSubmatch(text, -1) {
			if stamped := run.ParseTime(match[1]); stamped.After(at) {
				at = stamped
			}
		}
		lines = append(lines, fileLine{path, text, at})
	}
	return lines
}

// Accounts is what each agent is, says and is told, and how it ends. Twins may
// swap ids and numbers, so agents go by what they are. If isLoose, only each
// one's words, in any order, and its last ending count.
func (l *Log) Accounts(isLoose bool) string {
	var state run.State
	words, ends, told := map[string][]string{}, map[string][]run.Status{}, map[string][]string{}
	for _, e := range l.Events {
		state.Apply(&e)
		switch {
		case e.Kind == run.End:
			ends[e.Agent] = append(ends[e.Agent], e.Status)
		case e.Kind == run.Message && e.To == "":
			words[e.Agent] = append(words[e.Agent], e.Text)
		case e.Kind == run.Message || e.Kind == run.Transfer:
			told[e.To] = append(told[e.To], e.Text)
		}
	}
	who := func(a *run.Agent) string {
		if a == nil {
			return "nobody"
		}
		return strings.TrimRight(a.Name, " 0123456789") + "/" + a.Type
	}
	accounts := []string{fmt.Sprintf("the human says %q", words[""])}
	for _, a := range state.Agents {
		slices.Sort(told[a.ID])
		if isLoose {
			slices.Sort(words[a.ID])
			accounts = append(accounts, fmt.Sprintf("one says %q and last ends %v", words[a.ID], ends[a.ID][max(len(ends[a.ID])-1, 0):]))
		} else {
			accounts = append(accounts, fmt.Sprintf("%s of %s says %q, is told %q, ends %v, is %s, with %d tokens",
				who(a), who(state.Agent(a.Parent)), words[a.ID], told[a.ID], ends[a.ID], a.Status, a.Tokens.Total()))
		}
	}
	slices.Sort(accounts)
	return strings.Join(accounts, "\n") + "\n"
}
