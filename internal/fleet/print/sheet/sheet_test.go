package sheet

import (
	"fmt"
	"testing"

	"github.com/agenthue/agenthue/internal/fleet/policy"
	"github.com/agenthue/agenthue/internal/testkit/fleettest"
)

func plain() Style {
	same := func(s string) string { return s }
	return Style{Bold: same, Chip: same, Width: 200}
}

func checked(t *testing.T, files fleettest.Files) *policy.Result {
	t.Helper()
	fleettest.Enter(t, files)
	r, err := policy.Check(policy.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func uncolored(count int) fleettest.Files {
	files := fleettest.Files{"agents/z.md": "@color: red; tools: all"}
	for i := range count {
		files[fmt.Sprintf("agents/a%d.md", i)] = "@"
	}
	return files
}

func TestASentenceThatManyFilesShareIsSaidOnce(t *testing.T) {
	const own, refusal = `agents/z.md:5:1: warning: Claude Code (a guess) misreads the tools of "z"…`, ": left alone, as its host is only guessed…"
	r := checked(t, uncolored(5))
	fleettest.Expect(t, plain().Check(r, r.Findings()),
		own, "5 times: the agent has no colour [missing-color]", "  agents/a0.md:1:1: a0: none → blue", "  agents/a1…", "  agents/a2…", "  agents/a3…", "  agents/a4…",
		"", "Checked 6 agents: 6 findings.", "The host is a guess for 5 of them…", "Used:   red 1", "Unused: blue, …")
	fleettest.Expect(t, FixWarnings(r, r.Fix(true, nil), false), "5 files (agents/a0.md, agents/a1.md, agents/a2.md, …)"+refusal)

	r = checked(t, uncolored(4))
	fleettest.Expect(t, plain().Check(r, r.Findings())[3:5], `agents/a3.md:1:1: "a3" has no colour; expected pink…`, own)
	fleettest.Expect(t, FixWarnings(r, r.Fix(true, nil), false), "agents/a0.md"+refusal, "agents/a1…", "agents/a2…", "agents/a3…")
}

func TestSpreadIsRecommendedOnlyWhereItHelps(t *testing.T) {
	for config, want := range map[string]string{"": `"agenthue fix --spread" recolours…`, "pins: {a: red, b: red}": `Recolouring cannot…"share"…`} {
		r := checked(t, fleettest.Files{".agenthue.yaml": config, ".claude/agents/a.md": "@color: red; tools: Agent(b)", ".claude/agents/b.md": "@color: red"})
		fleettest.Expect(t, hints(r, r.Findings()), want)
	}
	r := checked(t, fleettest.Files{".agenthue.yaml": "pins: {a: red, b: red}", ".claude/agents/a.md": "@color: red; tools: Agent(b)", ".claude/agents/b.md": "@color: red"})
	fleettest.Expect(t, FixWarnings(r, nil, true), "could not part 1 pair…")
}

func TestTheSpreadHintSaysWhyAFileWouldBeLeftAlone(t *testing.T) {
	r := checked(t, fleettest.Files{"agents/a.md": "@color: red; tools: Agent(b)", "agents/b.md": "@color: red"})
	fleettest.Expect(t, hints(r, r.Findings()), `"agenthue fix --spread" would leave agents/a.md alone, as its host is only guessed…`)
}

func TestInitNamesALoadedAgentThatItKeepsOut(t *testing.T) {
	fleettest.Enter(t, fleettest.Files{".claude/agents/a.md": "@", "docs/agents/a.md": "@", "packages/docs/.claude/agents/b.md": "@"})
	adoption, err := policy.Adopt(".", policy.Options{})
	if err != nil {
		t.Fatal(err)
	}
	fleettest.Expect(t, Init("config", adoption), "Wrote config, for 1 agent.", `  paths: [".claude"]`,
		"That keeps out 2 definitions, such as packages/docs/.claude/agents/b.md…", "Next…")
}

func TestFixIsNotRecommendedUnderABrokenConfig(t *testing.T) {
	r := checked(t, fleettest.Files{".agenthue.yaml": "pins: {nobody: red}", ".claude/agents/a.md": "@"})
	fleettest.Expect(t, hints(r, r.Findings()))
}
