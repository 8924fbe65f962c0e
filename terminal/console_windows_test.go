package terminal

import (
	"encoding/binary"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"
	"unsafe"

	console "github.com/charmbracelet/x/windows"
	"golang.org/x/sys/windows"
)

// inConsole runs a test in a process with a hidden console of its own.
func inConsole(t *testing.T, test func(screen *os.File, keys windows.Handle)) {
	if os.Getenv("IN_CONSOLE") == "" {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run="+t.Name())
		child.Env = append(os.Environ(), "IN_CONSOLE=1")
		child.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
		if output, err := child.CombinedOutput(); err != nil {
			t.Errorf("%v: %s", err, output)
		}
		return
	}
	open := func(name string) *os.File {
		file, err := os.OpenFile(name, os.O_RDWR, 0)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = file.Close() })
		return file
	}
	test(open("CONOUT$"), windows.Handle(open("CONIN$").Fd()))
}

// press queues a key event for each character, as the console does with a terminal's reply.
func press(t *testing.T, keys windows.Handle, text string, isDown bool) {
	write := windows.NewLazySystemDLL("kernel32.dll").NewProc("WriteConsoleInputW")
	for _, r := range text {
		event := console.InputRecord{EventType: windows.KEY_EVENT}
		if isDown {
			event.Event[0] = 1
		}
		binary.LittleEndian.PutUint16(event.Event[4:], 1) // the repeat count
		binary.LittleEndian.PutUint16(event.Event[10:], uint16(r))
		var written uint32
		if ok, _, err := write.Call(uintptr(keys), uintptr(unsafe.Pointer(&event)), 1, uintptr(unsafe.Pointer(&written))); ok == 0 {
			t.Fatal(err)
		}
	}
}

func TestConsoleRepliesAreReadAndModesRestored(t *testing.T) {
	const reply = "\x1b]11;rgb:ffff/ffff/dddd\x1b\\\x1b[?61c"
	inConsole(t, func(screen *os.File, keys windows.Handle) {
		var before, during, after uint32
		_ = windows.GetConsoleMode(keys, &before)
		press(t, keys, "\r", false) // the key that started the program
		in, restore, ok := listen(screen)
		if !ok {
			t.Fatal("would not ask")
		}
		_ = windows.GetConsoleMode(keys, &during)
		press(t, keys, reply, true)
		e := exchange{in: in}
		e.collect(time.Now().Add(30 * time.Second))
		restore()
		_ = windows.GetConsoleMode(keys, &after)
		if string(e.replies) != reply || during&windows.ENABLE_ECHO_INPUT != 0 || after != before {
			t.Errorf("read %q; modes %#x, then %#x, then %#x", e.replies, before, during, after)
		}
	})
}

func TestConsoleKeepsTypedInput(t *testing.T) {
	inConsole(t, func(screen *os.File, keys windows.Handle) {
		press(t, keys, "dir", true)
		replies, _ := ask(screen, usualWait)
		if left, err := input(keys).text(console.PeekConsoleInput); replies != nil || string(left) != "dir" {
			t.Errorf("read %q and left %q, %v", replies, left, err)
		}
	})
}
