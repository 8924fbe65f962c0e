package hosttest

import (
	"fmt"
	"regexp"
	"strings"
	"time"
)

// repeatInterval is how long a key has to take effect before it counts as lost. A program that is only slow must not get it twice.
const repeatInterval = 5 * time.Second

// PressUntil presses a key, by tmux's name for it, until the screen matches a pattern.
func (s *Screen) PressUntil(key, pattern string) {
	s.world.t.Helper()
	s.sendUntil(regexp.MustCompile(pattern).MatchString, "match "+pattern, key)
}

// Select moves a list's selection with a key. The first pattern finds the selected row, and the second matches the one to stop at.
func (s *Screen) Select(key, selected, wanted string) {
	s.world.t.Helper()
	row, isWanted := regexp.MustCompile(selected).FindString, regexp.MustCompile(wanted).MatchString
	s.world.Eventually(func() error {
		before := row(s.Text())
		if isWanted(before) {
			return nil
		}
		s.sendUntil(func(shown string) bool { return row(shown) != before && row(shown) != "" }, "leave "+before, key)
		return fmt.Errorf("%s is not selected:\n%s", wanted, s.Text())
	})
}

// Submit types a line, and presses Enter once the program has drawn it: sooner, Enter would count as pasted.
func (s *Screen) Submit(line string) {
	s.world.t.Helper()
	before, typed := s.Text(), ""
	s.sendUntil(func(shown string) bool {
		typed = shown
		return strings.Count(shown, line) > strings.Count(before, line) // A tip may name the same command.
	}, "show the line", "-l", line)
	s.sendUntil(func(shown string) bool { return shown != typed }, "change", "Enter")
}

// Answer takes the selected choice of the dialog that has a text.
func (s *Screen) Answer(text string) {
	s.world.t.Helper()
	s.WaitFor(text)
	s.sendUntil(func(shown string) bool { return !strings.Contains(shown, text) }, "lose "+text, "Enter")
}

// sendUntil sends keys at least once, and again while they have no effect: hosts discard what arrives as they draw a dialog.
func (s *Screen) sendUntil(hasEffect func(shown string) bool, effect string, keys ...string) {
	s.world.t.Helper()
	var sent time.Time
	s.world.Eventually(func() error {
		shown := s.Text()
		if !sent.IsZero() && hasEffect(shown) {
			return nil
		}
		if time.Since(sent) > repeatInterval {
			s.Tmux(append([]string{"send-keys", "-t", firstPane}, keys...)...)
			sent = time.Now()
		}
		return fmt.Errorf("after %q, the screen does not %s:\n%s", keys, effect, shown)
	})
}
