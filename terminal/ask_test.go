//go:build unix || windows

package terminal

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// slowInput delivers its text a byte at a time.
type slowInput struct {
	text  string
	next  time.Time
	pause time.Duration
}

func (s *slowInput) wait(within time.Duration) (bool, error) {
	if s.text == "" || time.Until(s.next) > within {
		time.Sleep(within)
		return false, nil
	}
	time.Sleep(time.Until(s.next))
	return true, nil
}

func (s *slowInput) read() ([]byte, error) {
	first := s.text[:1]
	s.text, s.next = s.text[1:], s.next.Add(s.pause)
	return []byte(first), nil
}

func TestRepliesThatBeginInTimeAreReadPastTheDeadline(t *testing.T) {
	const ms, reply = time.Millisecond, "\x1b[?62c"
	for _, c := range []struct {
		name, sent   string
		first, pause time.Duration
		want         string
		took         time.Duration
	}{
		{"at once", reply, 0, 0, reply, 0},
		{"slow", reply, 900 * ms, 200 * ms, reply, 1900 * ms},
		{"late", reply, 1100 * ms, 0, "", time.Second},
		{"cut short", reply[:3], 900 * ms, 200 * ms, reply[:3], 1550 * ms},
		{"endless", "\x1b" + strings.Repeat("x", 99), time.Second, 200 * ms, "\x1bxxxxxxxxxx", 3 * time.Second},
	} {
		t.Run(c.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				start := time.Now()
				e := exchange{in: &slowInput{c.sent, start.Add(c.first), c.pause}}
				hasBegun := e.await(start.Add(usualWait))
				if took := time.Since(start); string(e.replies) != c.want || took != c.took || hasBegun != (c.want != "") {
					t.Errorf("read %q in %v (begun: %v), want %q in %v", e.replies, took, hasBegun, c.want, c.took)
				}
			})
		})
	}
}
