package plain_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/find"
	"github.com/agenthue/agenthue/internal/testkit/runtest"
)

func read(t *testing.T, request find.Request) (messages []run.Event) {
	for _, e := range runtest.Read(t, request).Events {
		if e.Kind == run.Message {
			messages = append(messages, e)
		}
	}
	return messages
}

func TestALineAlone(t *testing.T) {
	for line, want := range map[string]string{
		"web-1   | up": "web-1", "Code Reviewer | ok": "Code Reviewer", "error | x": "error", "app:web | x": "app:web", "worker[2] | x": "worker[2]",
		"■2 coder | x": "coder", "🤖 coder | x": "🤖 coder", "0|api  | x": "0|api", "web |": "web",
		"[代理] ok": "代理", "[a b]": "a b", "[7] x": "7", "[web  ] x": "web", "[worker[1]] x": "worker[1]", "[coder]: x": "coder",
		"[R&D (try 2, late)] x": "R&D (try 2, late)", "[the one who reads the docs] x": "the one who reads the docs",
		"root: ok": "root", "root:": "root", "debug: x": "debug", "Planner: x": "Planner", "root:\tx": "root", "coder: ls | wc": "coder", "//:lint: x": "//:lint",

		"09:15:02 web.1 | x": "web.1", "7:30:07 AM web.1 |  x": "web.1", "[2026-01-01 10:00:00.167] [web] x": "web", "[10:00:00][web] x": "web",
		"2026-01-01T10:00:00.5+01:00 app[web.1]: x": "app[web.1]", "2026/01/01 10:00:00 coder: x": "coder", "Jan  2 10:00:00 coder | x": "coder",
		"2026-01-01 10:00:00,123 INFO [coder] x": "coder", "2026-01-01 10:00:00 +0100 | coder | x": "coder", "1767225600.25 [coder] x": "coder",

		"[INFO] x": "", "[info] x": "", "[CRITICAL] x": "", "INFO | x": "", "ValueError: x": "", "warning: x": "", "Hint: x": "", "hint: x": "",
		"requests.exceptions.ConnectTimeout: x": "", "error[E0308]: x": "", "INFO:root: x": "", "main.go:12:3: x": "", "[Errno 2] x": "", "[x] done": "",
		"http://x": "", "Note that: x": "", "[12:30:01] x": "", "[2026-01-01T10:00:00Z] x": "", "| a | b": "", "a|b": "", "[x](y)": "", "12: x": "", "  a: b": "",
		"[1/4] x": "", "[+] Running": "", `["a"] x`: "", "if (a | b)": "", "10:00:00 Started: x": "", "10:00:00 | INFO | x": "", "web-1 is ready": "",
		"org.shop.NoStock: x": "", "[3]": "", "[TODO] x": "", "me@host src$ ls": "", "Process exited with code 1": "", "[docs]: https://example.com": "",
	} {
		got := read(t, find.Request{Stream: strings.NewReader(line + "\n")})
		if len(got) != 1 || got[0].Agent != want {
			t.Errorf("%q gave %+v, want the agent %q", line, got, want)
		}
	}
}

// Each line of a log begins with the agent that it must be given to, and a "→".
var logs = map[string]string{
	"compose up": `
→[+] Running 2/2
→ ✔ Container shop-db-1  Created
→Attaching to db-1, migrate-1, web-1
db-1→db-1       | 2026-01-01T10:00:00.000000001Z LOG: ready
web-1→web-1      | [main] a | b
web-1→cat access.log | wc -l
migrate-1→migrate-1 exited with code 0
db-1→db-1       |
web-1→web-1 exited with code 137 (restarting)
web-1→Gracefully stopping... (press Ctrl+C again to force)`,
	"compose v1": `
→Creating shop_db_1 ... done
db_1→db_1   | ready
web_1→web_1  | up
db_1→shop_db_1 exited with code 0`,
	"kubectl": `
pod/coder-7d9f8b6c5d-x2x4z/app→[pod/coder-7d9f8b6c5d-x2x4z/app] 2026-01-01T10:00:00.1Z [main] up
pod/db-0/postgres→[pod/db-0/postgres] ready
pod/db-0/postgres→error: unexpected EOF`,
	"stern": `
coder-7d9f8b6c5d-x2x4z app→coder-7d9f8b6c5d-x2x4z app 2026-01-01T10:00:00Z up
coder-7d9f8b6c5d-x2x4z proxy→coder-7d9f8b6c5d-x2x4z proxy a | b
db-0 postgres→db-0 postgres level: fine
job-k8s2w main→job-k8s2w main done
job-k8s2w main→try again later`,
	"stern with notices": `
planner app→+ planner › app
coder app→+ coder › app
planner app→planner app hello there
coder app→coder app
planner app→- planner › app`,
	"stern in all namespaces": `
staging web-7d9f8b6c5d-x2x4z app→staging web-7d9f8b6c5d-x2x4z app up
team-1 web-7d9f8b6c5d-b4k9q app→team-1 web-7d9f8b6c5d-b4k9q app up
team-1 db-0 postgres→team-1 db-0 postgres ready`,
	"foreman and honcho": `
system→10:00:00 system   | web.1 started (pid=7)
web.1→10:00:01 web.1    | Hint: none
worker.1→10:00:01 worker.1 | waiting
worker.1→a | b
web.1→10:00:02 AM web.1    Exited Successfully`,
	"concurrently": `
0→[0] compiling
1→[1] [nodemon] starting
1→[retry] once
0→[0] tsc exited with code 0
0→--> Sending SIGTERM to other processes..`,
	"concurrently with names": `
web→[web    ] a
the api→[the api] b
the api→[1] a footnote
the api→name | value
the api→status: ok
the api→status: ok
web→[web    ] c`,
	"turbo": `
→   • Packages in scope: @acme/site, docs
docs:test:unit→docs:test:unit: cache miss, executing 423a
@acme/site:build→@acme/site:build: cache hit, replaying logs 60fb
docs:test:unit→docs:test:unit: Error: no
@acme/site:build→@acme/site:build:
@acme/site:build→reason: none
docs:test:unit→docs#test:unit:  ERROR  command exited (1)
docs:test:unit→Cached:    1 cached, 2 total`,
	"pnpm": `
→Scope: 3 of 4 workspace projects
packages/site build→packages/site build$ tsc | tee out
docs test:unit→docs test:unit$ vitest
packages/site build→packages/site build: Error: no
docs test:unit→docs test:unit: ok
docs test:unit→/shop/packages/site:
docs test:unit→caused by: this
apps/web build→apps/web build: Done`,
	"agentlog": `
planner→● planner | Three steps are left.
coder→■ coder   | time=2026-01-01T10:00:00.000Z level=INFO msg=ready
→          | time=2026-01-01T10:00:00.000Z level=INFO msg=stopping`,
	"a message's own words": `
planner→planner | go
coder→coder | I ran it.
coder→Thought: again
coder→Verdict: good
coder→Verdict: good
coder→took: 3s
coder→took: 4s
coder→planner: please look
coder→[retry] later
[odd]→[[odd]] | x
tester→[tester] | fine
The Lead Researcher of the Second Team→The Lead Researcher of the Second Team | here`,
	"colons": `
planner→planner: go
coder→coder: Traceback (most recent call last):
coder→  File "x.py", line 1
coder→    connect()
coder→socket.timeout: timed out
coder→Retrying: soon
coder→Name | Age
coder→Ann | 3
kit:reviewer→kit:reviewer: fine
planner→planner: ok`,
	"capitals": `
Planner→Planner: go
Coder→Coder: done
Coder→Hint: none
Planner→Planner: ok
Tester→Tester: fine`,
	"a preamble in another form": `
nodemon→[nodemon] starting
nodemon→[nodemon] watching
web.1→web.1 | up
db.1→db.1 | up
cache→cache | up
cache→[main] x`,
	"JSON in a log": `
→{"type":"user","sessionId":"s","message":{"content":"hi"}}
web→web | one
web→{"type":"user","sessionId":"s","message":{"content":"hi"}}
db→db | two
web→web | three`,
}

func TestLogs(t *testing.T) {
	for name, log := range logs {
		t.Run(name, func(t *testing.T) {
			var lines, agents []string
			for line := range strings.SplitSeq(log[1:], "\n") {
				agent, line, _ := strings.Cut(line, "→")
				agents, lines = append(agents, agent), append(lines, line+"\n")
			}
			check := func(how string, got []run.Event) {
				if len(got) != len(lines) {
					t.Fatalf("%s: %d lines, want %d", how, len(got), len(lines))
				}
				for i, e := range got {
					if e.Agent != agents[i] || e.Raw != lines[i] {
						t.Errorf("%s: %q is by %q, want %q by %q", how, e.Raw, e.Agent, lines[i], agents[i])
					}
				}
			}
			whole, request := strings.Join(lines, ""), runtest.In(t.TempDir(), "log")
			runtest.Append(t, request.Path, "\ufeff"+strings.ReplaceAll(whole, "\n", "\r\n"))
			check("from a file", read(t, request))
			check("from a pipe", read(t, find.Request{Stream: strings.NewReader(whole)}))
			if name != "JSON in a log" { // its first line cannot be told from a run's until the next has come
				check("followed slowly", followSlowly(t, lines))
			}
		})
	}
}

// followSlowly has the reader decide on each line before it sees the next.
func followSlowly(t *testing.T, lines []string) []run.Event {
	path := filepath.Join(t.TempDir(), "log")
	runtest.Append(t, path, "")
	var steps []func()
	for _, line := range lines {
		steps = append(steps, func() { runtest.Append(t, path, line) })
	}
	return follow(t, path, steps...)
}

func TestTheOpeningSettlesItsOwnFirstLines(t *testing.T) {
	for log, want := range map[string]string{
		"Using: python3\nconfig: dev\nweb | a\ndb | b\nweb | c\n":                          ",,web,db,web",
		"web-0 app a\ndb-0 postgres b\n":                                                   "web-0 app,db-0 postgres",
		"10:00:00 Planner: a\n10:00:01 Coder: b\n":                                         "Planner,Coder",
		"apps/web build: a\napps/api build: b\n":                                           "apps/web build,apps/api build",
		"one\ntwo\nthree\nmulti-agent work is\nmulti-agent work is\n":                      ",,,,",
		"10:00:00 one\n10:00:00 two\n10:00:00 three\n10:00:01 Sent: a\n10:00:01 Sent: b\n": ",,,,",
	} {
		var agents []string
		for _, e := range read(t, find.Request{Stream: strings.NewReader(log)}) {
			agents = append(agents, e.Agent)
		}
		if got := strings.Join(agents, ","); got != want {
			t.Errorf("%q gave %q, want %q", log, got, want)
		}
	}
}

func TestAFollowedLogMayBeginLikeARun(t *testing.T) {
	got := followSlowly(t, []string{`{"type":"user","sessionId":"s","message":{"content":"hi"}}` + "\n", "web | a\n", "db | b\n"})
	if len(got) != 3 || got[1].Agent != "web" || got[2].Agent != "db" {
		t.Errorf("got %+v", got)
	}
}

func TestALogMayChangeItsForm(t *testing.T) {
	got := read(t, find.Request{Stream: strings.NewReader(strings.Repeat("web | a\n", 300) + strings.Repeat("[api] b\n", 150) + "[new] c\n")})
	if last := got[len(got)-1]; last.Agent != "new" {
		t.Errorf("got %+v", last)
	}
}

func TestPrefixPattern(t *testing.T) {
	for _, c := range []struct{ pattern, line, agent, text, coloured string }{
		{`^<(\w+)>`, "<ann> hi", "ann", "hi", "ann"},
		{`^<(\w+)> `, "<ann>  hi", "ann", " hi", "ann"},
		{`^\S+`, "ann hi", "ann", "hi", "ann"},
		{`^(\d+) (?P<name>\w+) >`, "12 ann > hi", "ann", "hi", "ann"},
		{`^(?:<(\w+)>|\{(\w+)\})`, "{ann} hi", "ann", "hi", "ann"},
		{`agent=(\w+)`, "msg=hi agent=ann", "ann", "msg=hi agent=ann", "ann"},
		{`^(\w*)>`, "> hi", "", "> hi", ""},
		{`^<(\w+)>`, "web | hi", "", "web | hi", ""},
	} {
		request := find.Request{Stream: strings.NewReader(c.line)}
		request.Prefix = regexp.MustCompile(c.pattern)
		if e := read(t, request)[0]; e.Agent != c.agent || e.Text != c.text || e.Raw[e.NameAt:e.Prefix] != c.coloured {
			t.Errorf("%s on %q gave %+v", c.pattern, c.line, e)
		}
	}
}

func TestFields(t *testing.T) {
	const lines = `{"who":{"id":"a"},"say":"one"}` + "\n" + `{"other":1}` + "\n" + `{"say":"two"}` + "\n"
	for agentField, want := range map[string]string{
		"who.id": "join a name=a\nmessage a text=one\nmessage text=two\n",
		"nobody": "message text=one\nmessage text=two\nerror: no line has both \"nobody\" and \"say\"\n",
		"":       "error: JSON lines of no known format: name their fields with --agent-field and --text-field\n",
	} {
		request := find.Request{Path: "pipe", Stream: strings.NewReader(lines)}
		request.AgentField, request.TextField = agentField, "say"
		runtest.Equal(t, agentField, runtest.Read(t, request), want)
	}
}
