package terminal

import (
	"os"
	"time"
	"unicode/utf8"

	console "github.com/charmbracelet/x/windows"
	"golang.org/x/sys/windows"
)

// An input is the console's queue of events, in which replies arrive as keys.
type input windows.Handle

// listen turns on escape sequences, and turns off echo and line editing, if it is safe to ask.
func listen(file *os.File) (in input, restore func(), ok bool) {
	screen := windows.Handle(file.Fd())
	var screenMode, keysMode uint32
	if windows.GetConsoleMode(screen, &screenMode) != nil {
		return 0, nil, false
	}
	// Standard input may be a pipe.
	keys, err := windows.Open("CONIN$", windows.O_RDWR|windows.O_CLOEXEC, 0)
	if err != nil {
		return 0, nil, false
	}
	typed, err := input(keys).text(console.PeekConsoleInput)
	if err != nil || len(typed) > 0 || windows.GetConsoleMode(keys, &keysMode) != nil {
		_ = windows.CloseHandle(keys)
		return 0, nil, false
	}
	// The screen keeps its escape sequences: colour is about to be written, perhaps before a late reply.
	restore = func() {
		_ = windows.SetConsoleMode(keys, keysMode)
		_ = windows.CloseHandle(keys)
	}
	quiet := keysMode&^(windows.ENABLE_ECHO_INPUT|windows.ENABLE_LINE_INPUT) | windows.ENABLE_VIRTUAL_TERMINAL_INPUT
	if windows.SetConsoleMode(screen, screenMode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) != nil || windows.SetConsoleMode(keys, quiet) != nil {
		restore()
		return 0, nil, false
	}
	return input(keys), restore, true
}

// wait reports whether there is an event to read.
func (in input) wait(within time.Duration) (bool, error) {
	event, err := windows.WaitForSingleObject(windows.Handle(in), uint32(within.Milliseconds()))
	return event == windows.WAIT_OBJECT_0, err
}

// read takes events, since reading text would block after one that is no key, such as a change of focus.
func (in input) read() ([]byte, error) { return in.text(console.ReadConsoleInput) }

// text is the characters of the keys pressed among the events that fetch gives.
func (in input) text(fetch func(windows.Handle, *console.InputRecord, uint32, *uint32) error) (text []byte, err error) {
	var events [256]console.InputRecord
	var count uint32
	err = fetch(windows.Handle(in), &events[0], uint32(len(events)), &count)
	for _, event := range events[:count] {
		if key := event.KeyEvent(); event.EventType == windows.KEY_EVENT && key.KeyDown && key.Char != 0 {
			text = utf8.AppendRune(text, key.Char)
		}
	}
	return text, err
}
