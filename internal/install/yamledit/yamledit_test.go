package yamledit

import (
	"errors"
	"testing"
)

var theme = Key{"settings", "theme"}

func TestDeleteUndoesSet(t *testing.T) {
	for before, want := range map[string]string{
		"":                                       "settings:\n  theme: x\n",
		"# Mine\n":                               "# Mine\nsettings:\n  theme: x\n",
		"a: 1":                                   "a: 1\nsettings:\n  theme: x",
		"\ufeffa:\r\n  theme: b\r\n":             "\ufeffa:\r\n  theme: b\r\nsettings:\r\n  theme: x\r\n",
		"settings: # none\nb: 2\n":               "settings: # none\n  theme: x\nb: 2\n",
		"settings:":                              "settings:\n  theme: x",
		"settings:\n    # why\n    yolo: true\n": "settings:\n    theme: x\n    # why\n    yolo: true\n",
		"a: {}\nsettings: {}\n":                  "a: {}\nsettings: {theme: x}\n",
		"settings: {a: 1, b: 2}":                 "settings: {theme: x, a: 1, b: 2}",
	} {
		found, _ := theme.Get([]byte(before))
		after, err := theme.Set([]byte(before), theme.Entry("x"))
		if err != nil || string(after) != want {
			t.Errorf("%q: got %q, %v", before, after, err)
		}
		if undone, err := theme.Delete(after, !found.HasSection); err != nil || string(undone) != before {
			t.Errorf("%q came back as %q, %v", before, undone, err)
		}
	}
}

func TestSetKeepsWhatIsAround(t *testing.T) {
	for entry, value := range map[string]string{`theme: a b`: "a b", `"theme" : 'a # b'`: "a # b", `theme:`: "", `theme: "user:nord"`: "user:nord"} {
		before := "theme: 1\nsettings:\n  " + entry + " # why\n"
		found, err := theme.Get([]byte(before))
		if want := (Found{value, entry, true}); err != nil || found != want {
			t.Errorf("got %+v, %v, want %+v", found, err, want)
		}
		if after, err := theme.Set([]byte(before), theme.Entry("1")); err != nil || string(after) != "theme: 1\nsettings:\n  theme: \"1\" # why\n" {
			t.Errorf("%q: got %q, %v", before, after, err)
		}
	}
}

func TestDeleteKeepsOtherKeys(t *testing.T) {
	for before, want := range map[string]string{"settings:\n  theme: x\n  a: 1\n": "settings:\n  a: 1\n", "a: 1\n": "a: 1\n"} {
		if got, err := theme.Delete([]byte(before), true); err != nil || string(got) != want {
			t.Errorf("%q: got %q, %v", before, got, err)
		}
	}
}

func TestWhatCannotBeEditedIsRefused(t *testing.T) {
	for _, before := range []string{"{a: 1}", "settings: 7", "settings:\n  theme: >\n    nord\n", "settings: &s\n  a: 1\nother: *s\n", "a: 1\n...\n"} {
		if after, err := theme.Set([]byte(before), theme.Entry("x")); !errors.Is(err, ErrLayout) {
			t.Errorf("%q became %q, %v", before, after, err)
		}
	}
	if after, err := theme.Delete([]byte("settings: &s\n  theme: x\n  a: 1\nother: *s\n"), true); !errors.Is(err, ErrLayout) {
		t.Errorf("got %q, %v", after, err)
	}
	for _, before := range []string{"[1]", "a: [", "a: 1\n---\nb: 2\n"} {
		if _, err := theme.Set([]byte(before), theme.Entry("x")); err == nil || errors.Is(err, ErrLayout) {
			t.Errorf("%q: got %v", before, err)
		}
	}
}
