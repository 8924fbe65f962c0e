package widget_test

import (
	"fmt"
	"time"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/widget"
)

// plainTeam has no colour, so that the examples can show their output.
func plainTeam() *agenthue.Team {
	team := agenthue.NewTeam(agenthue.WithProfile(colorprofile.ASCII))
	team.SetOrder("root", "coder", "tester")
	return team
}

func ExampleMessage() {
	team := plainTeam()
	fmt.Println(widget.Message{From: "coder", Previous: "root", Text: "The patch is ready."}.View(team, 40))
	fmt.Println(widget.Message{From: "coder", Previous: "coder", Text: "It touches one file."}.View(team, 40))
	// Output:
	// [■ coder]
	// │ The patch is ready.
	// │ It touches one file.
}

func ExampleToolCall() {
	fmt.Println(widget.ToolCall{Agent: "coder", Tool: "Bash", Summary: "go test -race -count 200 ./..."}.View(plainTeam(), 30))
	// Output: │ ▸ Bash go test -race -count…
}

func ExampleHandoff() {
	fmt.Println(widget.Handoff{From: "root", To: "coder"}.View(plainTeam(), 40))
	// Output: [● root] ─► [■ coder]
}

func ExampleTransfer() {
	transfer := widget.Transfer{From: "root", To: "tester", Task: "Run the checkout test 500 times.", Status: widget.Failed, Outcome: "no database"}
	fmt.Println(transfer.View(plainTeam(), 30))
	// Output:
	// [● root] calls [▲ tester]
	// │ Run the checkout test 500
	// │ times.
	// │ ✗ failed · no database
}

func ExampleSidebar() {
	agents := []widget.Agent{{Name: "root", Description: "Plans", Model: "opus"}, {Name: "coder", Status: widget.Running}}
	fmt.Println(widget.Sidebar{Agents: agents, Current: "root", Height: 4}.View(plainTeam(), 20))
	// Output:
	// › ● root
	//     Plans
	//     opus
	//   ■ coder          ⠋
}

func ExampleTabBar() {
	tabs := []widget.Tab{{Title: "all"}, {Agent: "root", Running: true}, {Agent: "coder"}, {Agent: "tester", Attention: true}}
	fmt.Println(widget.TabBar{Tabs: tabs}.View(plainTeam(), 30))
	// Output: [all] ● root ⠋  ■ coder !1›
}

func ExampleStatusTree() {
	agents := []widget.Agent{
		{Name: "root", Status: widget.Running, Description: "Plans", Activity: "waiting for coder"},
		{Name: "coder", Parent: "root", Status: widget.Done, ToolUses: 4, Tokens: 12400, Elapsed: 67 * time.Second},
		{Name: "tester", Parent: "root", Status: widget.Queued, Model: "haiku", Tags: []string{"background"}},
	}
	fmt.Println(widget.StatusTree{Agents: agents}.View(plainTeam(), 70))
	// Output:
	// ● root ⠋ running      Plans
	// │ ▸ waiting for coder
	// ├─ ■ coder ✓ done     1m 07s · 4 tool uses · 12.4k tokens
	// └─ ▲ tester ◌ queued  haiku · background
}
