package host

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/host/value"
	"github.com/agenthue/agenthue/internal/text"
)

// opencode2Key is where version 2 keeps agents in a settings file.
const opencode2Key = "agents"

// Version 2 of opencode reads a definition in one of two forms: its own, or that of
// version 1. No fault stops it. It takes only hex as a colour.
var (
	opencode2 = &Host{
		Title: "opencode", Tried: "2.2.5", major: "2", Layout: Layout{Naming: ByPath},
		Colors: Colors{Names: []string{}, TakesHex: true, Penalty: "opencode 2 shows no colour"},
		split:  splitOpencode2, validate: validateOpencode2,
	}
	opencode2OldForm = &Host{
		Title: "opencode", Tried: "2.2.5", major: "2", Layout: Layout{Naming: ByPath},
		Colors:   Colors{Names: []string{}, TakesHex: true, Penalty: "opencode 2 skips the agent"},
		split:    splitOpencode2,
		validate: func(c *checker, r Reading) { validateOpencodeFields(c, r, "question websearch doom_loop") },
	}
)

// The keys that only version 2's form has, and those that both forms have.
const (
	opencode2OwnKeys   = "permissions request system disabled"
	opencodeSharedKeys = "model variant description mode hidden color steps"
)

// opencode2Rules takes a file for the old form if it has some other key, and none that only the new form has.
func opencode2Rules(fields value.Value, settingsKey string) *Host {
	isNew := func(field value.Value) bool { return text.HasWord(opencode2OwnKeys, field.Key) }
	isOld := func(field value.Value) bool { return !text.HasWord(opencodeSharedKeys, field.Key) }
	if settingsKey == opencode2Key || settingsKey == "" && (slices.ContainsFunc(fields.Entries(), isNew) || !slices.ContainsFunc(fields.Entries(), isOld)) {
		return opencode2
	}
	return opencode2OldForm
}

// isForOpencode2 goes by shapes that no file for version 1 has. A map under
// permissions is not one of them: it is a common slip for permission.
func isForOpencode2(fields value.Value, settingsKey string) bool {
	if settingsKey != "" {
		return settingsKey == opencode2Key
	}
	return fields.Get("permissions").Kind == value.List || fields.Get("request").Kind == value.Map || fields.Get("model").Get("providerID").IsSet()
}

func splitOpencode2(src Source) Reading {
	if len(src.Data) == 0 {
		return syntaxFault(Skips, 1, "the file is empty")
	}
	return splitOpencode(src)
}

func validateOpencode2(c *checker, r Reading) {
	fields := r.Fields
	c.kind(value.String, fields, "description")
	if r.End == 0 { // a file's prompt is its body, whatever the key says
		c.kind(value.String, fields, "system")
	}
	c.kind(value.Bool, fields, "disabled", "hidden")
	c.kind(value.Map, fields, "request")
	c.positiveWhole(fields, "steps")
	c.oneOf(fields.Get("mode"), "subagent", "primary", "all")

	model := fields.Get("model")
	provider, name, _ := strings.Cut(model.Text, "/")
	c.expect(model, cmp.Or(provider, model.Get("providerID").Text) != "" && cmp.Or(name, model.Get("model").Text) != "", "written PROVIDER/MODEL")

	permissions := fields.Get("permissions")
	isBad := func(rule value.Value) bool {
		return rule.Get("action").Kind != value.String || rule.Get("resource").Kind != value.String || !rule.Get("effect").IsOneOf("allow", "ask", "deny")
	}
	c.expect(permissions, permissions.Kind == value.List && !slices.ContainsFunc(permissions.Items, isBad), `a list of entries like {action: edit, resource: "*", effect: deny}`)
	c.unseen = fields.Get("disabled").IsBool(true) || isOpencodeInternal(fields.Key)
}

// opencode2Permissions is version 2's list of permissions, as rules under version 1's names for the tools.
func opencode2Permissions(fields value.Value) (rules []value.Value) {
	for _, rule := range fields.Get("permissions").Elements() {
		action := rule.Get("action").Text
		pattern := textField(rule.Get("resource").Text, rule.Get("effect").Text)
		tool := cmp.Or(map[string]string{"subagent": "task", "shell": "bash"}[action], action)
		rules = append(rules, value.Value{Kind: value.Map, Key: tool, Items: []value.Value{pattern}})
	}
	return rules
}
