package agenthue_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/terminal"
	"github.com/agenthue/agenthue/theme"
)

func Example() {
	nord, err := theme.Builtin("nord")
	if err != nil {
		log.Fatal(err)
	}
	team := agenthue.NewTeam(agenthue.WithTheme(nord))
	team.SetOrder("root", "planner", "coder")
	team.Leave("planner")
	fmt.Println(team.Identity("coder").Slot(), team.Join("tester").Slot())

	team.SetProfile(colorprofile.ASCII) // with no colour, marks tell agents apart
	fmt.Println(team.Identity("root").Badge(), team.Identity("coder").Badge())
	// Output:
	// 2 3
	// [● root] [■ coder]
}

func ExampleTeam_Declare() {
	team := agenthue.NewTeam()
	team.Declare("reviewer", "green")
	for _, instance := range []string{"a1f", "c07"} {
		id := team.Join(instance, agenthue.WithType("reviewer"))
		fmt.Println(id.Mark(), id.Label(), id.ColorName())
	}
	// Output:
	// ● reviewer 1 green
	// ■ reviewer 2 green
}

func ExampleWithShades() {
	team := agenthue.NewTeam(agenthue.WithShades())
	team.Reserve("red")
	team.Declare("reviewer", "green")
	for _, instance := range []string{"a1f", "c07", "e42"} {
		id := team.Join(instance, agenthue.WithType("reviewer"))
		fmt.Println(id.Swatch().Accent, id)
	}
	// Output:
	// #42dc6f reviewer 1
	// #90dfa6 reviewer 2
	// #58b772 reviewer 3
}

func ExampleTeam_Retire() {
	team := agenthue.NewTeam()
	team.Join("a1f", agenthue.WithType("Explore"))
	team.Retire("a1f")
	id, live := team.Lookup("a1f")
	fmt.Println(id, live, team.Join("c07", agenthue.WithType("Explore")))
	// Output: Explore 1 false Explore 2
}

func ExampleWithSpacing() {
	team := agenthue.NewTeam(agenthue.WithSpacing())
	lead := team.Join("lead")
	for i := range 300 {
		id := team.Join(fmt.Sprint("task-", i), agenthue.WithType("Explore"))
		if i == 299 {
			fmt.Println(id, colormath.CIEDE2000(id.Accent(), lead.Accent()) >= 14)
		}
		team.Retire(id.Name())
	}
	// Output: Explore 300 true
}

func ExampleIdentity_BadgeLabel() {
	id := agenthue.NewTeam().Join("coder")
	fmt.Println(id.BadgeStyle().Italic(true).Render(id.BadgeLabel()))
}

func Example_terminal() {
	term := terminal.Open(os.Stdout, os.Environ())
	defer term.Close()
	team := agenthue.NewTeam(agenthue.WithTheme(term.Theme()), agenthue.WithProfile(term.Profile()))

	team.SetOrder("root", "planner", "coder")
	fmt.Println(team.Identity("coder").Badge(), "The patch is ready.")
}

func ExampleTeam_Save() {
	team, restarted := agenthue.NewTeam(), agenthue.NewTeam()
	team.SetOrder("root", "planner", "coder")
	team.Leave("root")

	var saved bytes.Buffer
	if err := errors.Join(team.Save(&saved), restarted.Restore(&saved)); err != nil {
		log.Fatal(err)
	}
	fmt.Println(restarted.Identity("coder").Slot())
	// Output: 2
}

func ExampleTeam_SetTheme() {
	ctx, team := context.Background(), agenthue.NewTeam()
	// Restyle the team each time that the file is saved.
	err := theme.Watch(ctx, "theme.yaml", team.SetTheme, func(err error) { log.Print(err) })
	if err != nil {
		log.Fatal(err)
	}
}
