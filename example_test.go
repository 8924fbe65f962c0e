package agenthue_test

import (
	"fmt"
	"log"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue"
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
