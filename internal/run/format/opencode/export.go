package opencode

import (
	"cmp"
	"context"
	"io"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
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
	out.Open(run.Recording{ID: h.id})
	exported := map[string]bool{}
	source := merge.Threads{IsConsistent: true, Lead: &merge.Thread{Path: in.Path, Reader: &exportReader{document: document, exported: exported}}}
	source.Lead.ID = h.id
	if in.IsFile {
		var children []*merge.Thread
		for _, e := range exportsBelow(h.id, filepath.Dir(in.Path)) {
			exported[e.id] = true
			children = append(children, e.child(e.path, &exportReader{path: e.path, exported: exported}))
		}
		source.Find = func() []*merge.Thread { return children }
	}
	in.Watcher = nil // an export never grows
	return merge.Read(ctx, in, source, out)
}

// exportHeader needs only the start of an export.
func exportHeader(start string) header {
	info := gjson.Get(start, "info")
	return header{
		id: info.Get("id").Str, parent: info.Get("parentID").Str, folder: cmp.Or(info.Get("directory").Str, info.Get("location.directory").Str),
		title: info.Get("title").Str, agent: info.Get("agent").Str, revertedTo: info.Get("revert.messageID").Str,
		created: info.Get("time.created").Int(), updated: info.Get("time.updated").Int(),
	}
}

// An export is a file that holds one session.
type export struct {
	header
	path string
	size int64
}

// exportsBelow finds a session's descendants among a folder's files, whatever
// their names. Of two exports of one session, the longer is the later.
func exportsBelow(root, folder string) (below []export) {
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
		below = append(below, byID[ids[0]])
	}
	return below
}

// startOf is enough of a regular file to hold an export's header.
func startOf(path string) (start string, size int64) {
	file, info, err := fileio.OpenRegular(path)
	if err != nil {
		return "", 0
	}
	defer file.Close()
	buffer := make([]byte, 4<<10)
	n, _ := io.ReadFull(file, buffer)
	return text.TrimBOM(string(buffer[:n])), info.Size()
}

// An exportReader gives all of an export's steps at once.
type exportReader struct {
	document string // the lead's; a sub-agent's is read from path when its turn comes
	path     string
	exported map[string]bool // the ids of the run's sessions that have an export
}

func (r *exportReader) Next(int) (_ []merge.Step, read int, err error) {
	document := r.document
	if r.document = ""; r.path != "" {
		if document, err = run.ReadDocumentFile(r.path); err != nil {
			return nil, 0, err
		}
	}
	h := exportHeader(document)
	d, past, steps := decoder{began: h.created}, history{header: h}, merge.Steps{}
	if r.path == "" {
		h.agent = gjson.Get(document, `messages.#(type=="assistant").agent`).Str
		steps = d.openLead(&h)
		past.addChanges(&steps)
	}
	lacksAgent := false
	for m := range exportedMessages(document) {
		first, prompts := len(steps), d.prompts
		past.begin(entry{id: m.id}, m.role, &steps)
		d.decode(&m, nil, true, &steps)
		past.countPrompts(m.id, d.prompts-prompts)
		lacksAgent = lacksAgent || !d.isCopied(&m) && slices.ContainsFunc(steps[first:], r.callsUnexported)
	}
	past.addPending(&steps)
	if lacksAgent {
		steps.Add(merge.Step{Kind: merge.AgentsGap, Text: "the tokens and calls of sub-agents whose exports are not beside this one"})
	}
	return steps, len(document), io.EOF
}

func (r *exportReader) callsUnexported(step merge.Step) bool {
	return step.Kind == merge.Spawn && step.Task.ID != "" && !r.exported[step.Task.ID]
}

func exportedMessages(document string) iter.Seq[message] {
	return func(yield func(message) bool) {
		s := jsonscan.New(document)
		for key := range s.Fields {
			if key != "messages" {
				continue
			}
			for range s.Items {
				if !yield(exportedMessage(s.Raw())) {
					return
				}
			}
		}
	}
}

// exportedMessage reads {info, parts} of version 1, or a message of version 2.
func exportedMessage(raw string) message {
	m := message{row: row{data: raw}, isV2: true}
	s := jsonscan.New(raw)
	for key := range s.Fields {
		switch key {
		case "info":
			m.data, m.isV2 = s.Raw(), false
		case "parts":
			for range s.Items {
				m.parts = append(m.parts, row{data: s.Raw()})
			}
		}
	}
	m.parse()
	return m
}
