package hosttest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// api is one provider's way to ask a model and be answered.
type api interface {
	messages(request gjson.Result) []Message
	answer(out response, step Step)
}

// apiAt returns the API that is served at a URL's path, or nil.
func apiAt(path string) api {
	switch {
	case strings.HasSuffix(path, "/messages"):
		return anthropicMessages{}
	case strings.HasSuffix(path, "/chat/completions"):
		return openAIChat{}
	case strings.HasSuffix(path, "/responses"):
		return openAIResponses{}
	case strings.HasSuffix(strings.ToLower(path), "generatecontent"):
		return geminiContent{}
	}
	return nil
}

// InputTokens and OutputTokens are what every answer is said to have cost.
const (
	InputTokens  = 1200
	OutputTokens = 40
)

type object = map[string]any

func encode(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err) // The script holds something that is not JSON.
	}
	return string(text)
}

// response writes the answer to one request.
type response struct {
	w      http.ResponseWriter
	serial int
	model  string
	stream bool
}

func (r response) id(prefix string, index int) string {
	return fmt.Sprintf("%s_%03d%02d", prefix, r.serial, index)
}

func (r response) json(status int, value object) {
	r.w.Header().Set("Content-Type", "application/json")
	r.w.WriteHeader(status)
	fmt.Fprint(r.w, encode(value))
}

// event writes a server-sent event, which is named after its type if it has one.
func (r response) event(value object) {
	r.w.Header().Set("Content-Type", "text/event-stream")
	if name, named := value["type"]; named {
		fmt.Fprintf(r.w, "event: %s\n", name)
	}
	fmt.Fprintf(r.w, "data: %s\n\n", encode(value))
}

// textOf returns the text of content that is a string or a list of blocks.
func textOf(content gjson.Result) string {
	if !content.IsArray() {
		return content.String()
	}
	var texts []string
	for _, block := range content.Array() {
		if text := cmp.Or(block.Get("text").Str, block.Get("encrypted_content").Str); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}

type anthropicMessages struct{}

func (anthropicMessages) messages(request gjson.Result) (all []Message) {
	for _, message := range request.Get("messages").Array() {
		for _, result := range message.Get(`content.#(type=="tool_result")#.content`).Array() {
			all = append(all, Message{"tool", textOf(result)})
		}
		role := "user" // A reminder can have the role "system".
		if message.Get("role").Str == "assistant" {
			role = "assistant"
		}
		all = append(all, Message{role, textOf(message.Get("content"))})
	}
	return all
}

func (anthropicMessages) answer(out response, step Step) {
	blocks, deltas, reason := []object{{"type": "text", "text": step.Say}}, []object{{"type": "text_delta", "text": step.Say}}, "end_turn"
	for i, call := range step.Calls {
		blocks = append(blocks, object{"type": "tool_use", "id": out.id("toolu", i), "name": call.Tool, "input": call.Input})
		deltas, reason = append(deltas, object{"type": "input_json_delta", "partial_json": encode(call.Input)}), "tool_use"
	}
	usage := object{"input_tokens": InputTokens, "output_tokens": OutputTokens}
	message := object{"type": "message", "id": out.id("msg", 0), "role": "assistant", "model": out.model, "usage": usage, "content": []object{}}
	if !out.stream {
		message["content"], message["stop_reason"] = blocks, reason
		out.json(http.StatusOK, message)
		return
	}
	out.event(object{"type": "message_start", "message": message})
	for i, block := range blocks {
		if i == 0 {
			block["text"] = ""
		} else {
			block["input"] = object{}
		}
		out.event(object{"type": "content_block_start", "index": i, "content_block": block})
		out.event(object{"type": "content_block_delta", "index": i, "delta": deltas[i]})
		out.event(object{"type": "content_block_stop", "index": i})
	}
	out.event(object{"type": "message_delta", "delta": object{"stop_reason": reason}, "usage": usage})
	out.event(object{"type": "message_stop"})
}

type openAIChat struct{}

func (openAIChat) messages(request gjson.Result) (all []Message) {
	for _, message := range request.Get(`messages.#(role!="system")#`).Array() {
		all = append(all, Message{message.Get("role").Str, textOf(message.Get("content"))})
	}
	return all
}

func (openAIChat) answer(out response, step Step) {
	message, reason := object{"role": "assistant", "content": step.Say}, "stop"
	var calls []object
	for i, call := range step.Calls {
		function := object{"name": call.Tool, "arguments": encode(call.Input)}
		calls = append(calls, object{"type": "function", "index": i, "id": out.id("call", i), "function": function})
		message["tool_calls"], reason = calls, "tool_calls"
	}
	completion := func(choice object) object {
		usage := object{"prompt_tokens": InputTokens, "completion_tokens": OutputTokens, "total_tokens": InputTokens + OutputTokens}
		return object{"id": out.id("chatcmpl", 0), "model": out.model, "choices": []object{choice}, "usage": usage}
	}
	if !out.stream {
		out.json(http.StatusOK, completion(object{"index": 0, "message": message, "finish_reason": reason}))
		return
	}
	out.event(completion(object{"index": 0, "delta": message}))
	out.event(completion(object{"index": 0, "delta": object{}, "finish_reason": reason}))
	fmt.Fprint(out.w, "data: [DONE]\n\n")
}

type openAIResponses struct{}

func (openAIResponses) messages(request gjson.Result) (all []Message) {
	for _, item := range request.Get("input").Array() {
		switch kind, role := item.Get("type").Str, item.Get("role").Str; {
		case kind == "function_call_output":
			all = append(all, Message{"tool", textOf(item.Get("output"))})
		case kind == "function_call" || role == "assistant":
			all = append(all, Message{"assistant", textOf(item.Get("content"))})
		case kind == "agent_message" || role == "user":
			all = append(all, Message{"user", textOf(item.Get("content"))})
		}
	}
	return all
}

func (openAIResponses) answer(out response, step Step) {
	items := []object{{"type": "message", "id": out.id("msg", 0), "role": "assistant", "content": []object{{"type": "output_text", "text": step.Say}}}}
	for i, call := range step.Calls {
		item := object{"type": "function_call", "call_id": out.id("call", i), "name": call.Tool, "arguments": encode(call.Input)}
		if call.Namespace != "" {
			item["namespace"] = call.Namespace
		}
		items = append(items, item)
	}
	usage := object{"input_tokens": InputTokens, "output_tokens": OutputTokens, "total_tokens": InputTokens + OutputTokens}
	out.event(object{"type": "response.created", "response": object{"id": out.id("resp", 0)}})
	for _, item := range items {
		out.event(object{"type": "response.output_item.done", "item": item})
	}
	out.event(object{"type": "response.completed", "response": object{"id": out.id("resp", 0), "usage": usage}})
}

type geminiContent struct{}

func (geminiContent) messages(request gjson.Result) (all []Message) {
	for _, content := range request.Get("contents").Array() {
		message := Message{"user", textOf(content.Get("parts"))}
		if results := content.Get("parts.#.functionResponse"); content.Get("role").Str == "model" {
			message.Role = "assistant"
		} else if len(results.Array()) > 0 {
			message = Message{"tool", results.Raw}
		}
		all = append(all, message)
	}
	return all
}

func (geminiContent) answer(out response, step Step) {
	parts := []object{{"text": step.Say}}
	for _, call := range step.Calls {
		parts = append(parts, object{"functionCall": object{"name": call.Tool, "args": call.Input}})
	}
	answer := object{
		"candidates":    []object{{"finishReason": "STOP", "content": object{"role": "model", "parts": parts}}},
		"usageMetadata": object{"promptTokenCount": InputTokens, "candidatesTokenCount": OutputTokens, "totalTokenCount": InputTokens + OutputTokens},
	}
	if out.stream {
		out.event(answer)
	} else {
		out.json(http.StatusOK, answer)
	}
}
