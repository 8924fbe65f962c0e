package page_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// A browser is headless Chromium with one tab, driven over its DevTools pipe.
type browser struct {
	t        *testing.T
	commands *os.File
	replies  *bufio.Reader
	sent     int
	session  string

	requests, complaints []string // since the page was opened
}

type params = map[string]any

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func startBrowser(t *testing.T) *browser {
	program, err := exec.LookPath("chromium")
	if err != nil || runtime.GOOS == "windows" || testing.Short() {
		t.Skip("needs chromium, and a system that can give it a pipe")
	}
	// Its helpers may still write here as it ends, which t.TempDir would take for a failure.
	home := must(os.MkdirTemp("", "agenthue-chromium")) //nolint:usetesting // see above
	cmd := exec.Command(program, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--remote-debugging-pipe", "--user-data-dir="+home, "about:blank")
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox") // it refuses to start otherwise
	}
	theirCommands, commands, err := os.Pipe()
	must(0, err)
	replies, theirReplies, err := os.Pipe()
	must(0, err)
	cmd.Env, cmd.ExtraFiles = []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}, []*os.File{theirCommands, theirReplies}
	must(0, cmd.Start())
	theirCommands.Close()
	theirReplies.Close()
	t.Cleanup(func() {
		commands.Close() // it quits when the pipe closes
		stuck := time.AfterFunc(20*time.Second, func() { _ = cmd.Process.Kill() })
		_ = cmd.Wait()
		stuck.Stop()
		replies.Close()
		os.RemoveAll(home)
	})
	must(0, replies.SetReadDeadline(time.Now().Add(5*time.Minute)))
	b := &browser{t: t, commands: commands, replies: bufio.NewReader(replies)}
	tab := b.call("Target.createTarget", params{"url": "about:blank"}).Get("targetId").Str
	b.session = b.call("Target.attachToTarget", params{"targetId": tab, "flatten": true}).Get("sessionId").Str
	for _, domain := range []string{"Page", "Network", "Log", "Runtime"} {
		b.call(domain+".enable", params{})
	}
	return b
}

func (b *browser) call(method string, arguments params) gjson.Result {
	b.t.Helper()
	b.sent++
	command := params{"id": b.sent, "method": method, "params": arguments}
	if b.session != "" {
		command["sessionId"] = b.session
	}
	must(b.commands.Write(append(must(json.Marshal(command)), 0)))
	for {
		if reply := b.read(); reply.Get("id").Int() == int64(b.sent) {
			if reply.Get("error").Exists() || reply.Get("result.exceptionDetails").Exists() {
				b.t.Fatalf("%s %v: %s", method, arguments, reply)
			}
			return reply.Get("result")
		}
	}
}

func (b *browser) read() gjson.Result {
	message, err := b.replies.ReadString(0)
	if err != nil {
		b.t.Fatal(err)
	}
	reply := gjson.Parse(message[:len(message)-1])
	switch reply.Get("method").Str {
	case "Network.requestWillBeSent":
		b.requests = append(b.requests, reply.Get("params.request.url").Str)
	case "Log.entryAdded", "Runtime.exceptionThrown", "Runtime.consoleAPICalled":
		b.complaints = append(b.complaints, reply.Get("params").Raw)
	}
	return reply
}

// open shows a page in a window of some width, and runs test on it. The page must
// ask for nothing but itself, and break none of its own policy.
func (b *browser) open(t *testing.T, html, scheme string, width int, test func()) {
	outer := b.t
	defer func() { b.t = outer }()
	b.t, b.requests, b.complaints = t, nil, nil
	path := filepath.Join(t.TempDir(), "run.html")
	must(0, os.WriteFile(path, []byte(html), 0o600))
	b.call("Emulation.setEmulatedMedia", params{"features": []params{{"name": "prefers-color-scheme", "value": scheme}}})
	b.call("Emulation.setDeviceMetricsOverride", params{"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false})
	b.call("Page.navigate", params{"url": "file://" + path})
	b.await(`location.protocol == "file:" && document.readyState == "complete" && !window.isOld`)
	b.call("Page.captureScreenshot", params{}) // forces the first frame, before which the conversation is not laid out
	test()
	b.eval("window.isOld = true")
	if len(b.requests) != 1 || len(b.complaints) > 0 {
		t.Errorf("the page asked for %q, and the browser said %s", b.requests, b.complaints)
	}
}

func (b *browser) eval(expression string) gjson.Result {
	b.t.Helper()
	return b.call("Runtime.evaluate", params{"expression": expression, "returnByValue": true}).Get("result.value")
}

// await waits for a condition to hold, as the page may need a frame or two.
func (b *browser) await(condition string) {
	b.t.Helper()
	for deadline := time.Now().Add(time.Minute); !b.eval(condition).Bool(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("it never held that %s", condition)
		}
	}
}

// settle waits out the frames in which parts of the page are first laid out, and may move.
func (b *browser) settle() {
	b.t.Helper()
	b.eval(`window.frameCount = 0; (function count() { if (++frameCount < 12) requestAnimationFrame(count) })()`)
	b.await(`frameCount == 12`)
}

func (b *browser) expect(expression, want string) {
	b.t.Helper()
	if got := b.eval(expression).String(); got != want {
		b.t.Errorf("%s\nis   %q\nwant %q", expression, got, want)
	}
}

// click presses the mouse on an element, a fraction of the way across it.
func (b *browser) click(selector string, across float64) {
	b.t.Helper()
	b.eval(fmt.Sprintf(`window.target = document.querySelector(%q); target.scrollIntoView({block: "center"})`, selector))
	b.settle()
	box := b.eval(`target.getBoundingClientRect().toJSON()`)
	x, y := box.Get("x").Num+across*box.Get("width").Num, box.Get("y").Num+box.Get("height").Num/2
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		b.call("Input.dispatchMouseEvent", params{"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1})
	}
}

func (b *browser) press(keys ...string) {
	for _, key := range keys {
		code := map[string]int{"Tab": 9, "Enter": 13, "Escape": 27, "End": 35, "ArrowUp": 38, "ArrowDown": 40}[key]
		b.call("Input.dispatchKeyEvent", params{"type": "keyDown", "key": key, "windowsVirtualKeyCode": code, "text": map[string]string{"Enter": "\r"}[key]})
		b.call("Input.dispatchKeyEvent", params{"type": "keyUp", "key": key, "windowsVirtualKeyCode": code})
	}
}
