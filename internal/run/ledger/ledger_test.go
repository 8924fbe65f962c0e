package ledger

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/project"
)

var key = Key{"claude", "a/b.c d"}

func scratch(t *testing.T) project.Env {
	state := t.TempDir()
	return func(name string) string { return map[string]string{"XDG_STATE_HOME": state}[name] }
}

func entry(slot int, ids ...string) Entry {
	return Entry{IDs: ids, Placement: agenthue.Placement{Slot: slot}}
}

// write takes the first file, a line feed, and the second.
func write(t *testing.T, env project.Env, key Key, content string) {
	t.Helper()
	if err := os.MkdirAll(folder(env), 0o700); err != nil {
		t.Fatal(err)
	}
	head, entries, _ := strings.Cut(content, "\n")
	if err := errors.Join(os.WriteFile(key.path(env), []byte(head), 0o600), os.WriteFile(key.path(env)+"l", []byte(entries), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func TestVersion1Opens(t *testing.T) {
	env := scratch(t)
	write(t, env, key, `{"version":1,"pid":7,"pane":"%3","waiting":{"b":"2027-01-02T12:00:00Z"},"workers":[{"ids":["b"],"slot":2}],"freed":[{"slot":1}],"counts":{"Explore":2}}
{"ids":["a","call"],"type":"Explore","number":1,"color":"green","shade":3,"mark":1}
`)
	l := Read(env, key)
	a, _ := l.Find("call")
	if want := (agenthue.Placement{Color: "green", Shade: 3, Mark: 1}); a.Placement != want || a.Number != 1 || a.Type != "Explore" {
		t.Errorf("got %+v", a)
	}
	if l.PID != 7 || l.Pane != "%3" || l.Waiting["b"].IsZero() || l.Workers[0].Slot != 2 || l.Freed[0].Slot != 1 || l.Counts["Explore"] != 2 || !Keys(env)[key] {
		t.Errorf("got %+v among %v", l.head, Keys(env))
	}
}

func TestFindGivesTheLatestEntryHoweverOftenItIsAsked(t *testing.T) {
	l := new(Ledger)
	l.Add(entry(1, "a"))
	l.Add(entry(2, "a", "call"))
	l.Add(Entry{IDs: []string{"b"}, Type: "a"})
	for i := range 200 {
		if e, _ := l.Find("", "none", "a"); e.Slot != 2 {
			t.Fatalf("lookup %d found %+v", i, e)
		}
		if e, found := l.Find("ids"); found {
			t.Fatalf("lookup %d found %+v", i, e)
		}
	}
	l.Add(entry(3, "late"))
	if e, _ := l.Find("late"); e.Slot != 3 || len(l.After("call")) != 2 {
		t.Error("a later entry is not found")
	}
}

func TestWritersAtOnceLoseNothing(t *testing.T) {
	env := scratch(t)
	var group sync.WaitGroup
	for i := range 16 {
		group.Go(func() {
			Update(env, key, func(l *Ledger) { l.Add(entry(strings.Count(string(l.storedLines()), "\n"), fmt.Sprint(i))) })
		})
	}
	group.Wait()
	slots := map[int]bool{}
	for i := range 16 {
		e, _ := Read(env, key).Find(fmt.Sprint(i))
		slots[e.Slot] = true
	}
	if len(slots) != 16 {
		t.Errorf("16 writers took the slots %v", slots)
	}
}

func TestADamagedFileIsReplacedAndALaterVersionIsLeft(t *testing.T) {
	for content, isReplaced := range map[string]bool{
		"": true, "\x00\x00": true, `{"version":1,"workers":[{}]}` + "\n": true, `{"version":1}` + "\n{\"ids\":[\"cut": true,
		`{"version":2,"workers":7}` + "\n" + `{"ids":["a"]}` + "\n": false,
	} {
		env := scratch(t)
		write(t, env, key, content)
		Update(env, key, func(l *Ledger) {
			if !l.IsEmpty() || len(l.Workers) > 0 {
				t.Errorf("%q read as %+v", content, l)
			}
			l.Add(entry(5, "a"))
		})
		after, _ := os.ReadFile(key.path(env))
		if e, _ := Read(env, key).Find("a"); e.Slot == 5 != isReplaced || !isReplaced && !strings.HasPrefix(content, string(after)+"\n") {
			t.Errorf("%q became %q", content, after)
		}
	}
}

func TestAChangeRunsWhereNothingCanBeSaved(t *testing.T) {
	blocked := scratch(t)
	if err := os.WriteFile(blocked.StateDir(), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, env := range []project.Env{blocked, nil, func(string) string { return "" }} {
		hasRun := false
		if isSaved := Update(env, key, func(l *Ledger) { hasRun = l.IsReadOnly() }); !hasRun || isSaved {
			t.Errorf("it ran on a read-only ledger: %v; it was saved: %v", hasRun, isSaved)
		}
	}
}

func TestWhatIsStoredStaysBounded(t *testing.T) {
	env := scratch(t)
	for i := range maxFiles + 5 {
		k, changed := Key{"pi", fmt.Sprint(i)}, time.Now().Add(-time.Duration(i+1)*time.Minute)
		if i == 0 {
			changed = time.Now().Add(-maxAge - time.Hour)
		}
		write(t, env, k, "")
		if err := os.Chtimes(k.path(env), changed, changed); err != nil {
			t.Fatal(err)
		}
	}
	Update(env, key, func(l *Ledger) {
		l.Add(entry(9, "lead"))
		l.Start(entry(9, "lead"), time.Time{})
		for i := range maxWorkers + maxFreed + 5 {
			e := Entry{IDs: []string{fmt.Sprint(i)}, Placement: agenthue.Placement{Color: fmt.Sprintf("#%06d", i)}}
			l.Start(e, time.Time{})
		}
		l.added = append(l.added, strings.Repeat(`{"ids":["old"]}`+"\n", maxLines/10)...)
	})
	keys, l := Keys(env), Read(env, key)
	if len(keys) != maxFiles || keys[Key{"pi", "0"}] || !keys[Key{"pi", "1"}] {
		t.Errorf("%d ledgers are left", len(keys))
	}
	if lead, _ := l.Find("lead"); len(l.storedLines()) > maxLines || len(l.Workers) != maxWorkers || len(l.Freed) != maxFreed || lead.Slot != 9 {
		t.Errorf("%d bytes, %d workers, %d freed, and the lead is %+v", len(l.storedLines()), len(l.Workers), len(l.Freed), lead)
	}
	if outside, _ := filepath.Glob(filepath.Join(folder(env), "*", "*")); len(outside) > 0 {
		t.Errorf("an id became a path: %v", outside)
	}
}
