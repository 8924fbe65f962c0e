package here

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agenthue/agenthue/internal/testkit/property"
)

// named is a repository if its letter is a capital, and else a plain folder.
func named(letter rune) Folder { return Folder{string(letter), letter < 'a'} }

func TestSlots(t *testing.T) {
	for name, c := range map[string]struct{ uses, want string }{
		"new folders take the slots in order":           {"ABCDEFGH", "01234567"},
		"a folder keeps its slot":                       {"ABaBAa", "012102"},
		"a ninth takes the least recently used":         {"ABCDEFGHABI", "01234567012"},
		"the eighth latest still has its slot":          {"ABCDEFGHA", "012345670"},
		"one whose slot was taken gets another":         {"ABCDEFGHIA", "0123456701"},
		"so does a plain folder":                        {"abcdefghia", "0123456701"},
		"a plain folder takes nothing from a project":   {"aBCDEFGHIa", "0123456701"},
		"a repository takes its slot from a plain one":  {"AbcdefghiAi", "01234567001"},
		"a slot comes back once its taker is not among": {"ABCDEFGHIBCDEFGHA", "01234567012345670"},
	} {
		var h history
		var got strings.Builder
		for _, letter := range c.uses {
			h = h.use(named(letter))
			fmt.Fprint(&got, h[0].slot)
		}
		if got.String() != c.want {
			t.Errorf("%s: %s gave %s, want %s", name, c.uses, &got, c.want)
		}
	}
}

func TestAddedFoldersSpreadOverTheSlots(t *testing.T) {
	h := history{{1, named('A')}, {0, named('B')}, {1, named('C')}}
	for _, letter := range "DEFGHIAJK" {
		h = h.add(named(letter))
	}
	var got strings.Builder
	for _, v := range h {
		fmt.Fprint(&got, v.Path, v.slot)
	}
	if got.String() != "A1B0C1D2E3F4G5H6I7J0K2" {
		t.Errorf("got %s", &got)
	}
}

func TestOnly256FoldersAreRemembered(t *testing.T) {
	var used, added history
	for n := range 300 {
		used, added = used.use(Folder{Path: fmt.Sprint(n)}), added.add(Folder{Path: fmt.Sprint(n)})
	}
	if len(used) != 256 || used[255].Path != "44" || len(added) != 256 || added[255].Path != "299" {
		t.Errorf("%d used and %d added", len(used), len(added))
	}
}

func TestLatestFoldersDifferAndKeepTheirSlots(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		var h history
		for _, n := range rapid.SliceOfN(rapid.IntRange(0, 13), 1, 80).Draw(t, "visits") {
			folder := Folder{fmt.Sprintf("/src/\"%d\n", n), n%3 > 0}
			before := h
			h, _ = parseHistory(string(h.use(folder).encode()))
			for i, v := range h[:min(len(h), slotCount)] {
				if h.holder(v.slot) != i {
					t.Fatalf("two of the latest share slot %d: %v", v.slot, h)
				}
				was := before.index(v.Folder)
				if was >= 0 && was < slotCount && before[was].slot != v.slot && (v.IsRepository || before.index(folder) < slotCount) {
					t.Fatalf("%v lost its slot: from %v to %v", v, before, h)
				}
			}
		}
	})
}

func TestProjectKeepsItsSlotThroughPlainFolders(t *testing.T) {
	project := Folder{"/src/app", true}
	h := history{}.use(Folder{"/", false}).use(project)
	for n := range 20 {
		h = h.use(Folder{fmt.Sprint("/var/", n), false})
	}
	if got := h.use(project)[0].slot; got != 1 {
		t.Errorf("slot %d, want 1", got)
	}
}

func TestPlainFolderGivesWayAtOnce(t *testing.T) {
	var h history
	for _, letter := range "AbcdefghiA" {
		h = h.use(named(letter))
	}
	if h[0] != (visit{0, named('A')}) || h[1] != (visit{1, named('i')}) {
		t.Errorf("got %v", h)
	}
}
