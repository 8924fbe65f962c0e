package host

import (
	"slices"

	"github.com/agenthue/agenthue/internal/host/value"
	"github.com/agenthue/agenthue/internal/text"
)

// Kilo is Kilo Code, which is built on opencode and shares most of its rules.
var Kilo = &Host{
	Name: "kilo", Title: "Kilo",
	Layout: Layout{
		Dirs:     []string{".kilo", ".kilocode"},
		Agents:   []Folder{{Name: "agents", Nested: true}, {Name: "agent", Nested: true}},
		Prompts:  Opencode.Prompts,
		Settings: []string{"kilo.json", "kilo.jsonc"}, SettingsKeys: []string{"agent"},
		Suffixes: []string{".md"}, Naming: ByKeyOrPath,
		configDir:     userPath{variable: "XDG_CONFIG_HOME", usual: ".config", below: "kilo"},
		otherUserDirs: []userPath{{usual: ".kilo"}, {usual: ".kilocode"}, {variable: "KILO_CONFIG_DIR"}},
		settingsFile:  userPath{variable: "KILO_CONFIG"},
	},
	Colors:   Colors{Names: opencodeColors, TakesHex: true, Penalty: "Kilo will not load it", Strict: true},
	BuiltIns: []string{"code", "plan", "debug", "general", "explore"},
	split:    splitOpencode, vocabulary: &opencodeVocabulary, draft: draftOpencode,
	validate: func(c *checker, r Reading) {
		r.Fields = withoutUnset(r.Fields)
		validateOpencode(c, r)
		c.penalty = Skips // it warns, where opencode stops
	},
	tools: func(r Reading) Tools {
		r.Fields, r.Settings = withoutUnset(r.Fields), withoutUnset(r.Settings)
		return opencodeTools(r)
	},
}

// withoutUnset drops the nulls by which Kilo lets a definition unset a field or a permission.
func withoutUnset(fields value.Value) value.Value {
	fields.Items = slices.DeleteFunc(slices.Clone(fields.Items), func(field value.Value) bool {
		return field.Kind == value.Null && text.HasWord("model variant temperature top_p prompt description steps permission", field.Key)
	})
	for i, field := range fields.Items {
		if field.Key == "permission" {
			field = withoutNulls(field)
			for j, rule := range field.Items {
				field.Items[j] = withoutNulls(rule)
			}
			fields.Items[i] = field
		}
	}
	return fields
}

func withoutNulls(v value.Value) value.Value {
	v.Items = slices.DeleteFunc(slices.Clone(v.Items), func(item value.Value) bool { return item.Kind == value.Null })
	return v
}
