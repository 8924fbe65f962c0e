package terminal

import (
	"bytes"
	"image/color"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/theme"
)

// query ends with a request for device attributes. Terminals answer in order and
// all know that one, so its reply marks the end even where colours go unanswered.
func query() string {
	var q strings.Builder
	q.WriteString(ansi.RequestBackgroundColor + ansi.RequestForegroundColor)
	for index := range 16 {
		q.WriteString("\x1b]4;" + strconv.Itoa(index) + ";?\a")
	}
	return q.String() + ansi.RequestPrimaryDeviceAttributes
}

func isComplete(replies []byte) bool {
	start := bytes.LastIndex(replies, []byte("\x1b[?"))
	return start >= 0 && bytes.HasPrefix(bytes.TrimLeft(replies[start+3:], "0123456789;"), []byte("c"))
}

// applyReplies returns the theme that the replies describe, or fallback if they
// give no background.
func applyReplies(fallback theme.Theme, replies []byte) theme.Theme {
	told := theme.Theme{Name: "terminal"}
	for _, reply := range strings.Split(string(replies), "\x1b]")[1:] {
		end := strings.IndexAny(reply, "\a\x1b")
		if end < 0 {
			continue
		}
		switch fields := strings.Split(reply[:end], ";"); {
		case len(fields) == 2 && fields[0] == "10":
			told.Foreground = parseColor(fields[1])
		case len(fields) == 2 && fields[0] == "11":
			told.Background = parseColor(fields[1])
		case len(fields) == 3 && fields[0] == "4":
			if index, err := strconv.ParseUint(fields[1], 10, 4); err == nil {
				told.ANSI[index] = parseColor(fields[2])
			}
		}
	}
	if told.Background == nil {
		return fallback
	}
	return told.Complete()
}

// parseColor reads X11's rgb:r/g/b, in which each channel has one to four hex
// digits. It is nil for anything else.
func parseColor(spec string) color.Color {
	if c, err := colormath.ParseHex(spec); err == nil {
		return c
	}
	scheme, rest, _ := strings.Cut(spec, ":")
	digits := strings.Split(rest, "/")
	if scheme != "rgb" && scheme != "rgba" || len(digits) < 3 {
		return nil
	}
	var channels [3]uint8
	for i := range channels {
		value, err := strconv.ParseUint(digits[i], 16, 16)
		if err != nil || len(digits[i]) > 4 {
			return nil
		}
		if len(digits[i]) == 1 {
			value *= 0x11
		}
		channels[i] = uint8(value >> (4 * max(0, len(digits[i])-2)))
	}
	return colormath.RGB{R: channels[0], G: channels[1], B: channels[2]}
}
