package widget_test

import (
	"fmt"
	"image/color"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/theme"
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

// followingModel keeps its team in the terminal's own colours.
type followingModel struct{ team *agenthue.Team }

func (m followingModel) Init() tea.Cmd { return nil }

func (m followingModel) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	return m, widget.Follow(m.team, msg)
}

func (m followingModel) View() tea.View { return tea.NewView(m.team.Identity("coder").Badge()) }

func ExampleFollow() {
	m := followingModel{agenthue.NewTeam()} // for tea.NewProgram(m).Run()

	// Bubble Tea sends these as the terminal answers.
	m.Update(tea.ColorProfileMsg{Profile: colorprofile.ANSI256})
	m.Update(tea.BackgroundColorMsg{Color: color.White})
	fmt.Println(m.team.Palette().Profile(), m.team.Palette().Theme().IsDark())
	// Output: ANSI256 false
}

// An application with its own themes takes the theme from its user, and the profile
// from the terminal. Without the profile, Bubble Tea rounds the team's colours on a
// 256-colour terminal, and they may no longer read or differ.
func ExampleFollower() {
	team := agenthue.NewTeam()
	var terminal widget.Follower

	update := func(msg tea.Msg) tea.Cmd {
		changed, cmd := terminal.Update(msg)
		if changed {
			team.SetProfile(terminal.Profile)
		}
		return cmd
	}
	choose := func(background, text color.Color) {
		team.SetTheme(theme.Theme{Background: background, Foreground: text}) // which keeps the profile
	}

	update(tea.ColorProfileMsg{Profile: colorprofile.ANSI256})
	choose(color.White, color.Black)
	accent := team.Join("coder").Accent()
	fmt.Println(team.Palette().Profile(), colormath.Contrast(colorprofile.ANSI256.Convert(accent), color.White) >= 4.5)
	// Output: ANSI256 true
}
