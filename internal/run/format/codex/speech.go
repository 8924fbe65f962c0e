package codex

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// speech tracks which lines a role's words are read from. A rollout has them in events, and
// again in the model's messages with the host's additions. Messages serve until an event is seen.
type speech struct {
	hasEvents bool
	last      string // the last message that was shown, which the first event may repeat
}

func (p *parser) addSpeech(role *speech, kind merge.Kind, text string) {
	if kind == merge.Prompt {
		text = requestIn(text)
	}
	if role.hasEvents || strings.TrimSpace(text) != role.last {
		if kind == merge.Prompt {
			p.prompts.add(p.ordinal)
		}
		p.out.Add(merge.Step{Kind: kind, Text: text, IsFromHuman: p.isHumansTurn})
	}
	*role, p.failure = speech{hasEvents: true}, ""
}

func (p *parser) addMessage(message *payload) {
	switch {
	case message.role == "user" && (!p.user.hasEvents || p.isAlone):
		if text := requestIn(p.typedText(message.content)); text != "" && !p.user.hasEvents {
			p.user.last = strings.TrimSpace(text)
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
			whole := run.TrimText(s.Text())
			switch text := strings.TrimSpace(whole); {
			case strings.HasPrefix(text, "<subagent_notification>"):
				p.addNotification(merge.Between(text, "subagent_notification"))
			case strings.HasPrefix(text, "<environment_context>") && p.header.ID == "":
				p.out.Add(merge.Step{Kind: merge.Folder, Text: merge.Between(text, "cwd")})
			case !isAddedByHost(text):
				typed = append(typed, whole)
			}
		}
	}
	return run.TrimText(strings.Join(typed, "\n"))
}

// requestIn returns what the person wrote, without the context that an editor or the desktop
// app puts before it, or the JSON around the answer to a question.
func requestIn(text string) string {
	const replyTag = "send_user_message_question_reply"
	if trimmed := strings.TrimSpace(text); strings.HasPrefix(trimmed, "<"+replyTag+">") {
		var answers []string
		for _, reply := range gjson.Parse(merge.Between(trimmed, replyTag)).Array() {
			answers = append(answers, reply.Get("answer").String())
		}
		_, rest, _ := strings.Cut(trimmed, "</"+replyTag+">")
		return cmp.Or(strings.TrimSpace(strings.Join(answers, "\n")+rest), text)
	} else if opensContext(trimmed) {
		for _, heading := range []string{"## My request for Codex:", "## My request:"} {
			if _, request, ok := strings.Cut("\n"+trimmed, "\n"+heading); ok {
				return run.TrimText(request)
			}
		}
	}
	return text
}

// opensContext reports whether text begins as an editor's context does: with a tag, or with a
// heading such as "# Context from my IDE setup:". A person's own title seldom ends in a colon.
func opensContext(text string) bool {
	first, _, _ := strings.Cut(text, "\n")
	return strings.HasPrefix(first, "<") || strings.HasPrefix(first, "#") && strings.HasSuffix(strings.TrimSpace(first), ":")
}

// addQuestions reads a message that asks the human something while the agent works on.
func (p *parser) addQuestions(message *payload) {
	if text := questionText(gjson.Parse(message.questions)); text != "" {
		p.out.Add(merge.Step{Kind: merge.Ask, Call: message.id, Text: text})
	}
}

func questionText(questions gjson.Result) string {
	var titles []string
	for _, question := range questions.Array() {
		titles = append(titles, question.Get("title").Str)
	}
	return strings.TrimSpace(strings.Join(titles, "\n"))
}

func isAddedByHost(text string) bool {
	return hasAnyPrefix(text, "# AGENTS.md instructions", "<environment_context>", "<user_instructions>", "<user_shell_command>",
		"<user_action>", "<turn_aborted>", "<skill>", "<image", "</image>", "Another language model started to solve this problem")
}
