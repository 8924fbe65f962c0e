package codex

import (
	"strings"

	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// speech is where one role's words are taken from. Events hold only what was
// said, so the model's messages serve only until there is one.
type speech struct {
	hasEvents bool
	last      string // message that was shown, which the first event may repeat
}

func (p *parser) addSpeech(role *speech, kind merge.Kind, text string) {
	if role.hasEvents || strings.TrimSpace(text) != role.last {
		p.out.Add(merge.Step{Kind: kind, Text: text, IsFromHuman: p.isHumansTurn})
	}
	*role, p.failure = speech{hasEvents: true}, ""
}

func (p *parser) addMessage(message *payload) {
	switch {
	case message.role == "user" && (!p.user.hasEvents || p.isAlone):
		if text := p.typedText(message.content); text != "" && !p.user.hasEvents {
			p.user.last = text
			p.out.Add(merge.Step{Kind: merge.Prompt, Text: text})
		}
	case message.role == "assistant" && !p.assistant.hasEvents:
		p.assistant.last, p.failure = strings.TrimSpace(message.text()), ""
		p.out.Add(merge.Step{Kind: merge.Say, Text: p.assistant.last})
	}
}

// typedText leaves out the blocks that Codex adds in the user's name, and takes
// what is of use from them.
func (p *parser) typedText(content string) string {
	var typed []string
	s := jsonscan.New(content)
	for range s.Items {
		for key := range s.Fields {
			if key != "text" {
				continue
			}
			switch text := strings.TrimSpace(s.Text()); {
			case strings.HasPrefix(text, "<subagent_notification>"):
				p.addNotification(merge.Between(text, "subagent_notification"))
			case strings.HasPrefix(text, "<environment_context>") && p.header.ID == "":
				p.out.Add(merge.Step{Kind: merge.Folder, Text: merge.Between(text, "cwd")})
			case !isAddedByHost(text):
				typed = append(typed, text)
			}
		}
	}
	return strings.TrimSpace(strings.Join(typed, "\n"))
}

func isAddedByHost(text string) bool {
	return hasAnyPrefix(text, "# AGENTS.md instructions", "<environment_context>", "<user_instructions>", "<user_shell_command>",
		"<user_action>", "<turn_aborted>", "<skill>", "<image", "</image>", "Another language model started to solve this problem")
}
