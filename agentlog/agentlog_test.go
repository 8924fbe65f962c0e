package agentlog_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math"
	"net"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"
	"testing/slogtest"
	"time"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/agentlog"
	"github.com/agenthue/agenthue/internal/testkit/property"
)

func plainTeam() *agenthue.Team { return agenthue.NewTeam(agenthue.WithProfile(colorprofile.NoTTY)) }

func TestConcurrentLinesStayWholeAndAligned(t *testing.T) {
	const lines = 200
	var out bytes.Buffer // which has no lock of its own
	team, names := agenthue.NewTeam(), []string{"a", "レビュー担当", "coder", "twin", strings.Repeat("long", 30)}
	log := slog.New(agentlog.NewHandler(&out, team, "agent"))
	team.Join("coder", agenthue.WithColor("red"))
	team.Join("twin", agenthue.WithColor("red"))
	team.SetOrder(names...)
	var group sync.WaitGroup
	for i, name := range names {
		group.Go(func() {
			w := agentlog.NewLineWriter(&out, team, name)
			for range lines {
				fmt.Fprint(w, "from ")
				log.Info("from", "agent", name, "n", i)
				fmt.Fprintln(w, i)
			}
		})
	}
	group.Wait()
	body, count := regexp.MustCompile(`^(?:from |time=\S+ level=INFO msg=from n=)(\d)\n$`), 0
	for line := range strings.Lines(out.String()) {
		prefix, rest, _ := strings.Cut(line, " | ")
		match := body.FindStringSubmatch(rest)
		if count++; match == nil || ansi.StringWidth(prefix) != 64 {
			t.Fatalf("got %q", line)
		}
		if id := team.Identity(names[match[1][0]-'0']); len(id.Label()) < 64 && strings.TrimSpace(prefix) != id.Render(id.BadgeLabel()) {
			t.Fatalf("%q is not %s's", line, id)
		}
	}
	if count != 2*lines*len(names) {
		t.Errorf("got %d lines", count)
	}
}

func TestWriterGivesTheSameLinesHoweverTheyAreCut(t *testing.T) {
	const input = "one\r\n\n\x1b[31mred\x1b[2J\x1b]0;title\a\x1b]8;;link\x1b\\ 代理\n10%\r20%\n\tlast"
	const want = "a | one\na | \na | red 代理\na | 10%\na | 20%\na | \tlast\n"
	for n := range 2 * len(input) {
		var out strings.Builder
		w, size := agentlog.NewWriter(&out, plainTeam(), "a"), n/2+1
		if n%2 == 1 {
			w = agentlog.NewLineWriter(&out, plainTeam(), "a")
		}
		for rest := input; rest != ""; rest = rest[min(size, len(rest)):] {
			fmt.Fprint(w, rest[:min(size, len(rest))])
		}
		if err := errors.Join(w.Close(), w.Close()); err != nil || out.String() != want {
			t.Fatalf("in pieces of %d: %q, %v", size, &out, err)
		}
	}
}

func TestAnEndlessLineIsNotHeldForEver(t *testing.T) {
	var out bytes.Buffer
	w := agentlog.NewLineWriter(&out, plainTeam(), "a")
	chunk := []byte(strings.Repeat("代", 1<<20))
	for range 6 {
		_, _ = w.Write(chunk[:len(chunk)-1])
		_, _ = w.Write(chunk[len(chunk)-1:])
	}
	if out.Len() == 0 || w.Close() != nil || bytes.Count(out.Bytes(), []byte("代")) != 6<<20 {
		t.Errorf("wrote %d bytes", out.Len())
	}
}

func TestAFailedWriteIsReported(t *testing.T) {
	r, closed := io.Pipe()
	_ = r.Close()
	if n, err := fmt.Fprintln(agentlog.NewWriter(closed, nil, "a"), "x"); n != 0 || !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("wrote %d: %v", n, err)
	}
	if err := agentlog.NewHandler(closed, nil, "").Handle(t.Context(), slog.Record{}); !errors.Is(err, io.ErrClosedPipe) {
		t.Error(err)
	}
}

func TestSlogtest(t *testing.T) {
	var out bytes.Buffer
	field := regexp.MustCompile(`(\S+)=("[^"]*"|\S*)`)
	slogtest.Run(t, func(*testing.T) slog.Handler {
		out.Reset()
		return agentlog.NewHandler(&out, plainTeam(), "agent").WithAttrs([]slog.Attr{slog.String("agent", "coder")})
	}, func(*testing.T) map[string]any {
		record := map[string]any{}
		for _, match := range field.FindAllStringSubmatch(out.String(), -1) {
			group, path := record, strings.Split(match[1], ".")
			for _, name := range path[:len(path)-1] {
				if group[name] == nil {
					group[name] = map[string]any{}
				}
				group, _ = group[name].(map[string]any)
			}
			group[path[len(path)-1]] = strings.Trim(match[2], `"`)
		}
		return record
	})
}

func TestRecordsReadAsTextHandlersDo(t *testing.T) {
	word := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"a", " ", "=", `"`, `\`, "\n", "\x1b[2J", "代", "\u00a0", "\u202e", "\xff"}), 0, 3),
		func(parts []string) string { return strings.Join(parts, "") })
	when := time.Date(2026, 5, 1, 9, 30, 0, 7_900_000, time.FixedZone("", -7*3600))
	values := []any{
		1, uint64(math.MaxUint64), 0.5, math.Inf(1), true, 1500 * time.Microsecond, when, when.UTC(), nil, []byte("x"), io.EOF,
		net.IPv6loopback, net.IP{1}, (*url.URL)(nil), (*time.Time)(nil), struct{ A int }{1}, slog.GroupValue(), slog.GroupValue(slog.Int("k", 1)),
	}
	property.Check(t, func(t *rapid.T) {
		attrs := []slog.Attr{slog.String("k"+word.Draw(t, "key"), word.Draw(t, "text")), slog.Any("k"+word.Draw(t, "key"), rapid.SampledFrom(values).Draw(t, "value"))}
		record := slog.NewRecord(when, slog.Level(rapid.IntRange(-5, 9).Draw(t, "level")), word.Draw(t, "message"), 0)
		record.AddAttrs(attrs...)
		var got, want bytes.Buffer
		replace := rapid.SampledFrom([]func([]string, slog.Attr) slog.Attr{nil, withoutTime, func(groups []string, a slog.Attr) slog.Attr {
			return slog.String(strings.ToUpper(a.Key), fmt.Sprint(groups, a.Value.Kind()))
		}}).Draw(t, "replace")
		for _, h := range []slog.Handler{
			agentlog.NewHandler(&got, nil, "agent", agentlog.WithReplaceAttr(replace)), slog.NewTextHandler(&want, &slog.HandlerOptions{ReplaceAttr: replace}),
		} {
			_ = h.WithAttrs(attrs).WithGroup("g").Handle(t.Context(), record)
		}
		if got.String() != want.String() {
			t.Fatalf("got  %swant %s", &got, &want)
		}
	})
}

func TestWhoARecordIsFrom(t *testing.T) {
	var out strings.Builder
	team := plainTeam()
	explorer := team.Join("a1f", agenthue.WithType("Explore"))
	log := slog.New(agentlog.NewHandler(&out, team, "agent", agentlog.WithLevel(slog.LevelDebug)))
	team.Retire("a1f")
	log.Debug("1", "agent", explorer)
	log.With("agent", "coder").WithGroup("call").Info("2", "agent", "tester")
	log.With("agent", "coder").Info("3", "agent", "a\nb")
	log.Info("4")
	const want = "Explore 1 | level=DEBUG msg=1\ncoder     | level=INFO msg=2 call.agent=tester\na b       | level=INFO msg=3\n          | level=INFO msg=4\n"
	if got := regexp.MustCompile(`time=\S+ `).ReplaceAllString(out.String(), ""); got != want || fmt.Sprint(team.Members()) != "[coder a b]" {
		t.Errorf("the team is %v, and the log\n%s", team.Members(), got)
	}
	out.Reset()
	slog.New(agentlog.NewHandler(&out, team, "agent", agentlog.WithSource())).Info("5")
	if !strings.Contains(out.String(), "agentlog_test.go:") {
		t.Errorf("no source in %q", &out)
	}
}

func TestZeroAndNilDiscard(t *testing.T) {
	for _, w := range []*agentlog.Writer{nil, {}, agentlog.NewWriter(nil, nil, "")} {
		if n, err := fmt.Fprint(w, "a\nb"); n != 3 || errors.Join(err, w.Close()) != nil {
			t.Errorf("wrote %d: %v", n, err)
		}
	}
	for _, h := range []*agentlog.Handler{nil, {}, agentlog.NewHandler(nil, nil, "", nil, agentlog.WithLevel(nil))} {
		if slog.New(h).With("a", 1).WithGroup("g").Info("x"); h.Handle(t.Context(), slog.Record{}) != nil {
			t.Error("it failed")
		}
	}
}

func withoutTime(groups []string, a slog.Attr) slog.Attr {
	if len(groups) == 0 && a.Key == slog.TimeKey {
		return slog.Attr{}
	}
	return a
}

func TestWordsShowAsTheyComeAndEachLineIsOneAgents(t *testing.T) {
	var out strings.Builder
	team := plainTeam()
	a, b := agentlog.NewWriter(&out, team, "a"), agentlog.NewWriter(&out, team, "b")
	log := slog.New(agentlog.NewHandler(&out, team, "agent", agentlog.WithReplaceAttr(withoutTime)))
	for _, step := range []struct {
		do   func()
		want string
	}{
		{func() { fmt.Fprint(a, "Let me ") }, "a | Let me "},
		{func() { fmt.Fprint(a, "look.") }, "look."},
		{func() { log.Info("read", "agent", "a") }, "\na | level=INFO msg=read\n"},
		{func() { fmt.Fprint(a, "\nFound") }, "a | Found"},
		{func() { fmt.Fprint(b, "Wait") }, "\nb | Wait"},
		{func() { fmt.Fprint(a, " it.\n") }, "\na |  it.\n"},
		{func() { _ = b.Close() }, ""},
		{func() { fmt.Fprint(b, "\nBye"); _ = b.Close() }, "b | \nb | Bye\n"},
	} {
		out.Reset()
		if step.do(); out.String() != step.want {
			t.Fatalf("got %q, want %q", &out, step.want)
		}
	}
}

func TestTheAgentMayComeFromTheContext(t *testing.T) {
	var out strings.Builder
	log := slog.New(agentlog.NewHandler(&out, plainTeam(), "agent", agentlog.WithReplaceAttr(withoutTime)))
	ctx := agentlog.NewContext(t.Context(), "a")
	log.InfoContext(ctx, "1")
	log.InfoContext(ctx, "2", "agent", "b")
	log.With("agent", "c").InfoContext(ctx, "3")
	own := agentlog.WithAgentFrom(func(context.Context) string { return "d" })
	slog.New(agentlog.NewHandler(&out, plainTeam(), "", own, agentlog.WithReplaceAttr(withoutTime))).InfoContext(ctx, "4")
	if want := "a | level=INFO msg=1\nb | level=INFO msg=2\nc | level=INFO msg=3\nd | level=INFO msg=4\n"; out.String() != want {
		t.Errorf("got\n%s", &out)
	}
}
