package docker

import (
	"errors"
	"iter"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
)

// isSaved reports whether a document starts as a saved session, or a list of them.
func isSaved(start string) bool {
	first := gjson.Parse(start)
	if first.IsArray() {
		first = first.Get("0")
	}
	return isSession(first)
}

func isSession(value gjson.Result) bool {
	return value.Get("id").Exists() && value.Get("messages").IsArray()
}

func readSaved(in *run.Input, t *team) error {
	document, err := run.ReadDocument(in.Lines)
	if err != nil {
		return err
	}
	for i, saved := range gjson.Parse(document).Array() {
		if !isSession(saved) {
			return errors.New("a JSON document, but no docker-agent session; other JSON needs one object on each line")
		}
		if i == 0 {
			t.out.Open(run.Recording{ID: saved.Get("id").Str})
			t.setFolder(saved.Get("working_dir").Str)
			t.setTitle(saved.Get("title").Str)
		}
		t.began = run.ParseTime(saved.Get("created_at").Str)
		if err := (&conversation{team: t}).addList(saved.Get("messages").Raw); err != nil {
			return err
		}
	}
	return nil
}

// An item is a message, a sub-session, or something else, such as a summary.
type item struct {
	message
	children string // a sub-session's items, as JSON
}

func scanItem(s *jsonscan.Scanner) (it item) {
	for key := range s.Fields {
		switch key {
		case "message":
			for key := range s.Fields {
				switch key {
				case "agentName", "agent_name":
					it.agent = s.Text()
				case "implicit":
					it.isImplicit = s.Bool()
				case "message":
					it.scan(s)
				}
			}
		case "error":
			if s.IsObject() {
				it.scan(s)
				it.role = "error"
			}
		case "sub_session":
			for key := range s.Fields {
				if key == "messages" {
					it.children = s.Raw()
				}
			}
		}
	}
	return it
}

// itemsOf ranges over a session's list of items.
func itemsOf(list string) iter.Seq[item] {
	return func(yield func(item) bool) {
		s := jsonscan.New(list)
		for range s.Items {
			if !yield(scanItem(s)) {
				return
			}
		}
	}
}

func (c *conversation) addList(list string) error {
	for it := range itemsOf(list) {
		if err := c.addItem(&it); err != nil {
			return err
		}
	}
	return nil
}

func (c *conversation) addItem(it *item) error {
	if it.children == "" {
		c.add(&it.message)
		return c.out.Err
	}
	child, err := c.enter()
	if err != nil {
		return err
	}
	defer child.leave()
	return child.addList(it.children)
}
