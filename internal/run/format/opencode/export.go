package opencode

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/run/format/lines"
	"github.com/agenthue/agenthue/internal/run/merge"
	"github.com/agenthue/agenthue/internal/text"
)

// readExport reads what "opencode export" prints: one session. Its sub-agents'
// words are in their own exports, which are read if they lie beside it.
func readExport(ctx context.Context, in *run.Input, out *run.Emitter) error {
	document, err := run.ReadDocument(in.Lines)
	if err != nil {
		return err
	}
	h := exportHeader(document)
	source := merge.Threads{IsConsistent: true, Lead: &merge.Thread{Path: in.Path, Reader: &exportFeed{document: document}}}
	source.Lead.ID = h.id
	if in.IsFile {
		children := exportsBelow(h.id, filepath.Dir(in.Path))
		source.Find = func() []*merge.Thread { return children }
	}
	in.Watcher = nil // an export never grows
	return merge.Read(ctx, in, source, out)
}

// exportHeader needs only the start of an export.
func exportHeader(start string) header {
	info := gjson.Get(start, "info")
	return header{
		id: info.Get("id").Str, parent: info.Get("parentID").Str, folder: info.Get("directory").Str,
		title: info.Get("title").Str, agent: info.Get("agent").Str, created: info.Get("time.created").Int(),
	}
}

// exportsBelow finds a session's descendants among a folder's files, whatever
// their names. Of two exports of one session, the longer is the later.
func exportsBelow(root, folder string) (threads []*merge.Thread) {
	type export struct {
		header
		path string
		size int64
	}
	byID, children := map[string]export{root: {}}, map[string][]string{}
	for _, name := range merge.Names(folder) {
		path := filepath.Join(folder, name)
		if !strings.EqualFold(filepath.Ext(name), ".json") {
			continue
		}
		start, size := startOf(path)
		if h := exportHeader(start); isExport(start) {
			before, isKnown := byID[h.id]
			if !isKnown {
				children[h.parent] = append(children[h.parent], h.id)
			}
			if size > before.size {
				byID[h.id] = export{h, path, size}
			}
		}
	}
	for ids := children[root]; len(ids) > 0; ids = append(ids[1:], children[ids[0]]...) {
		e := byID[ids[0]]
		threads = append(threads, e.child(e.path, &exportFeed{path: e.path}))
	}
	return threads
}

// startOf is enough of a regular file to hold an export's header.
func startOf(path string) (start string, size int64) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return "", 0
	}
	file, err := os.Open(path)
	if err != nil {
		return "", 0
	}
	defer file.Close()
	buffer := make([]byte, 4<<10)
	n, _ := io.ReadFull(file, buffer)
	return text.TrimBOM(string(buffer[:n])), info.Size()
}

// An exportFeed gives a whole export at once: the lead's document, or a child's file.
type exportFeed struct{ document, path string }

func (f *exportFeed) Next(int) (_ []merge.Step, read int, err error) {
	d, steps := decoder{isLead: f.path == ""}, merge.Steps{}
	document := f.document
	if f.document = ""; d.isLead {
		h := exportHeader(document)
		steps.Add(h.opening())
	} else if document, err = readFile(f.path); err != nil {
		return nil, 0, err
	}
	s := jsonscan.New(document)
	for key := range s.Fields {
		if key != "messages" {
			continue
		}
		for range s.Items {
			m := scanExported(s)
			d.decode(&m, nil, true, &steps)
		}
	}
	if info := gjson.Get(document, "info"); info.Get("revert").IsObject() {
		steps.Add(rewind(info.Get("time.updated").Int()))
	}
	return steps, len(document), io.EOF
}

func scanExported(s *jsonscan.Scanner) (m message) {
	for key := range s.Fields {
		switch key {
		case "info":
			m.data = s.Raw()
		case "parts":
			for range s.Items {
				m.parts = append(m.parts, row{data: s.Raw()})
			}
		}
	}
	m.parse()
	return m
}

func readFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return run.ReadDocument(lines.NewReader(file))
}
