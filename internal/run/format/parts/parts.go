// Package parts reads messages in the shape of Google's Gen AI API, which Gemini
// CLI and Qwen Code both record.
package parts

import (
	"strings"

	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
)

// Part is a text, a call, or the response to one.
type Part struct {
	Text string

	IsCall, IsResponse bool
	Call, Tool         string
	JSON               string // a call's arguments, or a response's output or error
	IsError            bool
}

// Scan appends the parts that come next. A string is one text. Thoughts are left out.
func Scan(s *jsonscan.Scanner, to []Part) []Part {
	for range s.Items {
		var part Part
		isThought := false
		if !s.IsObject() {
			part.Text = s.Text()
			if part.Text != "null" {
				to = append(to, part)
			}
			continue
		}
		for key := range s.Fields {
			switch key {
			case "text":
				part.Text = s.Text()
			case "thought":
				isThought = s.Bool()
			case "functionCall", "functionResponse":
				part.IsCall, part.IsResponse = key == "functionCall", key == "functionResponse"
				part.scanFunction(s)
			}
		}
		if !isThought || part.IsCall {
			to = append(to, part)
		}
	}
	return to
}

func (p *Part) scanFunction(s *jsonscan.Scanner) {
	for key := range s.Fields {
		switch key {
		case "id":
			p.Call = s.Text()
		case "name":
			p.Tool = s.Text()
		case "args":
			p.JSON = s.Raw()
		case "response":
			for key := range s.Fields {
				if raw := s.Raw(); key == "error" && raw != "null" {
					p.JSON, p.IsError = raw, true
				} else if (key == "output" || key == "content") && !p.IsError {
					p.JSON = raw
				}
			}
		}
	}
}

// Text joins a message's texts. It leaves out the content of files that were attached with @.
func Text(parts []Part) string {
	text := ""
	for _, part := range parts {
		if strings.HasPrefix(part.Text, "\n--- Content from referenced files ---") {
			break
		}
		text += part.Text
	}
	return text
}
