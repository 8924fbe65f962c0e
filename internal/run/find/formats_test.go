package find_test

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/find"
	"github.com/agenthue/agenthue/internal/run/format/plain"
	"github.com/agenthue/agenthue/internal/testkit/ostest"
	"github.com/agenthue/agenthue/internal/testkit/runtest"
)

// fixture returns the files of a format's fixture, the lead's first.
func fixture(t *testing.T, format, name string) []txtar.File {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join("..", "format", format, "testdata", name+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	return archive.Files[:len(archive.Files)-1]
}

func TestRunsAreListedByTheirNamesAndOpenedUnderTheirIDs(t *testing.T) {
	filler := strings.Repeat(`{"type":"filler","text":"`+strings.Repeat("x", 1000)+`"}`+"\n", 1500)
	for _, c := range []struct{ format, fixture, movedTo, appended, id, title string }{
		{"codex", "needs-you", "", "", "t-5", "Paint job"},
		{"codex", "rewind-turns", "", "", "t-5", "One."},
		{"copilot", "needs-you", "", "", "s1", "Shipping: day one"},
		{"copilot", "team", "", "", "s1", "Begin."},
		{"copilot", "team", "home/.copilot/session-state/s1.jsonl", "", "s1", "Begin."},
		{"pi", "fork", "home/.pi/agent/sessions/--shop--/time_p.jsonl", filler, "p", "Owl facts"},
		{"qwen", "branch", "home/.qwen/projects/-shop/chats/da95eaca-00d6-4e4c-9f21-dabbae5b81a5.jsonl", filler, "da95eaca-00d6-4e4c-9f21-dabbae5b81a5", "Owl facts"},
		{"gemini", "editor", "home/.gemini/tmp/shop/chats/session-time-s.jsonl", "", "s1", "Fix it."},
		{"gemini", "editor", "home/.cache/.gemini/tmp/shop/chats/session-time-s.jsonl", "", "s1", "Fix it."},
	} {
		t.Run(c.format+" "+c.fixture, func(t *testing.T) {
			dir, files := t.TempDir(), fixture(t, c.format, c.fixture)
			if c.movedTo != "" {
				files[0].Name = c.movedTo
			}
			for _, file := range files {
				runtest.Append(t, filepath.Join(dir, file.Name), string(file.Data))
			}
			request := runtest.In(dir, files[0].Name)
			runtest.Append(t, request.Path, c.appended)
			listed := find.First(2, find.Search{Env: request.Env}.Runs())
			if len(listed) != 1 || listed[0].ID != c.id || listed[0].Title != c.title || listed[0].Path != request.Path {
				t.Fatalf("listed %+v", listed)
			}
			first := runtest.Read(t, request).Events[0]
			if first.Kind != run.Open || first.Recording.ID != c.id || first.Recording.Format.Host() != c.format {
				t.Errorf("the first event is %+v of %+v", first, first.Recording)
			}
		})
	}
}

func addPiRun(t *testing.T, home, folder string) {
	t.Helper()
	slug := strings.NewReplacer("/", "-", `\`, "-", ":", "-").Replace(strings.TrimPrefix(folder, "/"))
	runtest.Append(t, filepath.Join(folder, "README.md"), "")
	runtest.Append(t, filepath.Join(home, ".pi", "agent", "sessions", "--"+slug+"--", "time_p.jsonl"),
		`{"type":"session","id":"p","cwd":`+string(run.ContentOf(folder))+"}\n"+`{"type":"message","message":{"role":"user","content":"Hi."}}`+"\n")
}

func TestPiFindsAProjectWithAnAccentAndASpace(t *testing.T) {
	home := ostest.TempDir(t)
	folder := filepath.Join(home, "Café au lait")
	addPiRun(t, home, folder)
	spellings := []string{folder}
	if _, err := os.Stat(strings.ToUpper(folder)); err == nil { // Case does not count on this system.
		spellings = append(spellings, strings.ToUpper(folder))
	}
	for _, typed := range spellings {
		if found := find.First(1, find.OfProject(typed, ostest.Env(home))); len(found) != 1 {
			t.Errorf("%s has no run", typed)
		}
	}
}

func TestPiFindsAProjectWithADecomposedAccent(t *testing.T) {
	home := ostest.TempDir(t)
	decomposed, composed := filepath.Join(home, "Cafe\u0301"), filepath.Join(home, "Caf\u00e9")
	addPiRun(t, home, decomposed)
	for typed, want := range map[string]bool{decomposed: true, composed: project.ThisSystem == project.MacOS} {
		if found := find.First(1, find.OfProject(typed, ostest.Env(home))); (len(found) == 1) != want {
			t.Errorf("%+q has the runs %+v", typed, found)
		}
	}
}

func TestStreamsSayThatTheyAre(t *testing.T) {
	for format, name := range map[string]string{"codex": "stream", "copilot": "stream", "gemini": "stream", "qwen": "stream", "pi": "mode-json"} {
		request := runtest.In(t.TempDir(), "pipe")
		request.Stream = bytes.NewReader(fixture(t, format, name)[0].Data)
		var state run.State
		for _, e := range runtest.Read(t, request).Events {
			state.Apply(&e)
		}
		if !state.Recording.IsStream || len(state.Missing) == 0 {
			t.Errorf("%s: %+v, which lacks %q", format, state.Recording, state.Missing)
		}
	}
}

func TestAStreamThatIsCutOffSaysThatItLacksTokens(t *testing.T) {
	for _, c := range []struct{ turn, end string }{
		{
			`{"type":"thread.started","thread_id":"t"}` + "\n" + `{"type":"turn.started"}` + "\n" + `{"type":"item.completed","item":{"type":"agent_message","text":"Hi."}}`,
			`{"type":"turn.completed","usage":{"input_tokens":9}}`,
		},
		{
			`{"type":"init","session_id":"s","timestamp":"","model":"m"}` + "\n" + `{"type":"message","role":"user","content":"Hi."}`,
			`{"type":"result","status":"success","stats":{"input_tokens":9}}`,
		},
	} {
		for stream, gaps := range map[string]int{c.turn: 1, c.turn + "\n" + c.end: 0} {
			request := runtest.In(t.TempDir(), "pipe")
			request.Stream = strings.NewReader(stream)
			if got := runtest.Read(t, request).String(); strings.Count(got, "did not finish") != gaps {
				t.Errorf("%s\ngives\n%s", stream, got)
			}
		}
	}
}

func compressed(t *testing.T, content string) string {
	t.Helper()
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest))
	if err != nil {
		t.Fatal(err)
	}
	return string(encoder.EncodeAll([]byte(content), nil))
}

func TestCompressedRolloutsReadAsPlainOnes(t *testing.T) {
	// More than one read's worth, before the lines that count.
	filler := strings.Repeat(`{"type":"world_state","payload":{"text":"`+strings.Repeat("x", 1000)+`"}}`+"\n", 400)
	for _, name := range []string{"nicknames", "paths", "rewind", "alone"} {
		plain, packed, files := t.TempDir(), t.TempDir(), fixture(t, "codex", name)
		for _, file := range files {
			header, rest, _ := strings.Cut(string(file.Data), "\n")
			runtest.Append(t, filepath.Join(plain, file.Name), header+"\n"+filler+rest)
			runtest.Append(t, filepath.Join(packed, file.Name+".zst"), compressed(t, header+"\n"+filler+rest))
		}
		got := runtest.Read(t, runtest.In(packed, files[0].Name+".zst"))
		runtest.Equal(t, name, got, runtest.Read(t, runtest.In(plain, files[0].Name)).String())
		runtest.CheckOrigins(t, got)
	}
}

func TestACompressedRolloutIsListedOnceAndFollowedWhenResumed(t *testing.T) {
	file := fixture(t, "codex", "needs-you")[0]
	request := runtest.In(t.TempDir(), file.Name+".zst")
	unpacked := strings.TrimSuffix(request.Path, ".zst")
	isListed := func(path string) {
		if listed := find.First(2, find.Search{Env: request.Env}.Runs()); len(listed) != 1 || listed[0].Path != path || listed[0].Title != "slow() Plan it." {
			t.Errorf("listed %+v, and not just %s", listed, path)
		}
	}
	runtest.Append(t, request.Path, compressed(t, string(file.Data)))
	isListed(request.Path)
	resume := runtest.Write{Do: func() string {
		runtest.Append(t, unpacked, string(file.Data)+`{"type":"event_msg","payload":{"type":"user_message","message":"Back again."}}`+"\n")
		isListed(unpacked)
		if err := os.Remove(request.Path); err != nil {
			t.Fatal(err)
		}
		return unpacked
	}}
	live := runtest.Follow(t, request, []runtest.Write{resume}, rand.New(rand.NewPCG(1, 1)))
	request.Path = unpacked
	runtest.Equal(t, "live", live, runtest.Read(t, request).String())
}

func TestACompressedRolloutThatIsCutShortMayBeTheLatestRun(t *testing.T) {
	file := fixture(t, "codex", "needs-you")[0]
	request, whole := runtest.In(t.TempDir(), file.Name+".zst"), compressed(t, string(file.Data))
	runtest.Append(t, request.Path, whole[:len(whole)/2])
	if _, err := find.Latest(t.TempDir(), request.Env); err == nil || !strings.Contains(err.Error(), ".zst: cannot be decompressed") {
		t.Errorf("got %v", err)
	}
}

func TestBinaryInputIsRefused(t *testing.T) {
	random := make([]byte, 4000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(random)
	rollout := string(fixture(t, "codex", "needs-you")[0].Data)
	whole := compressed(t, rollout)
	for _, c := range []struct{ name, content, want string }{
		{"random.log", string(random), "binary data"},
		{"utf-16.log", "w\x00e\x00b\x00 \x00|\x00 \x00u\x00p\x00\n\x00", "binary data"},
		{"zeros.log", strings.Repeat("\x00", 20000), "binary data"},
		{"app.log.gz", "\x1f\x8b\x08\x00", "gzip -dc"},
		{"shot.png", "\x89PNG\r\n\x1a\n", "PNG"},
		{"logs.tar", "app.log" + strings.Repeat("\x00", 250) + "ustar\x0000", "tar archive"},
		{"renamed.jsonl", whole, "zstd -dc"},
		{"app.log.zst", compressed(t, "web | up\n"), "zstd -dc"},
		{"claude.jsonl.zst", compressed(t, said("a")), "zstd -dc"},
		{"cut.jsonl.zst", whole[:len(whole)/2], "cannot be decompressed"},
		{"flipped.jsonl.zst", whole[:len(whole)-1] + string([]byte{^whole[len(whole)-1]}), "cannot be decompressed"},
		{"bomb.jsonl.zst", whole + strings.Repeat(compressed(t, strings.Repeat(strings.Repeat(" ", 1<<16)+"\n", 64)), 20), "limit of 500 times"},
	} {
		request := runtest.In(t.TempDir(), c.name)
		runtest.Append(t, request.Path, c.content)
		if err := find.Read(t.Context(), request, &runtest.Log{}); err == nil || !strings.Contains(err.Error(), c.name+": ") || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v", c.name, err)
		}
		request.Stream = strings.NewReader(c.content)
		if got := runtest.Read(t, request); len(got.Events) > 0 || !strings.HasPrefix(got.String(), "error") {
			t.Errorf("%s from a pipe: %.100s", c.name, got)
		}
		for _, request.Options = range []plain.Options{{Prefix: regexp.MustCompile("^.")}, {AgentField: "a", TextField: "b"}} {
			request.Stream = strings.NewReader(c.content)
			if got := runtest.Read(t, request); len(got.Events) > 0 || !strings.HasPrefix(got.String(), "error") {
				t.Errorf("%s from a pipe, with %+v: %.100s", c.name, request.Options, got)
			}
		}
	}
}

func TestUnusualTextIsNotBinary(t *testing.T) {
	for name, content := range map[string]string{
		"Latin-1":              "web | caf\xe9 \xe0 \xe9\xe9\n",
		"colours and a bell":   "\x1b[1mweb\x1b[m | \a\b\b\b\x1b[2K\x0f\n",
		"a hole after a crash": "web | a\n" + strings.Repeat("\x00", 4000) + "web | b\n",
		"a hole from rotation": strings.Repeat("\x00", 20000) + "web | b\n",
	} {
		request := runtest.In(t.TempDir(), "app.log")
		runtest.Append(t, request.Path, content)
		if got := runtest.Read(t, request).String(); !strings.Contains(got, "message web") {
			t.Errorf("%s: %s", name, got)
		}
	}
}
