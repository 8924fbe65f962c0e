package definition

import (
	"bytes"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/host/jsyaml"
	"github.com/agenthue/agenthue/internal/yamlfile"
)

// parseTeam reads a docker-agent team. Much other YAML has an agents key too. So
// unless the user named the file, some agent in it must have a model or an instruction.
func parseTeam(f File, data []byte) (Content, error) {
	if err := checkIsText(data); err != nil {
		return Content{}, err
	}
	lower := bytes.ToLower(data)
	hasInstruction := bytes.Contains(lower, []byte("instruction"))
	if !bytes.Contains(lower, []byte("agents")) || !f.Named && !hasInstruction && !bytes.Contains(lower, []byte("model")) {
		return Content{}, nil
	}
	d := &document{data: data, parser: new(jsyaml.Parser)}
	if !d.hasAgentsKey() && !f.Named {
		return Content{}, nil
	}
	d.closing = len(d.lines) + 1
	root, err := d.parseLines(1, len(d.lines))
	if err != nil && (f.Named || hasInstruction) {
		return Content{}, err
	}

	var content Content
	var nodes []*yaml.Node
	team, isTeam := yamlfile.Get(root, "agents"), f.Named
	teammates := map[string]bool{}
	for key := range yamlfile.Pairs(team) {
		teammates[key.Value] = true
	}
	for key, node := range yamlfile.Pairs(team) {
		if node.Kind != yaml.MappingNode && !yamlfile.IsNull(node) && !f.Named {
			return Content{}, nil // settings, such as a Helm chart's
		}
		fields := jsyaml.Convert(node)
		reading := host.DockerAgent.Validate(host.Reading{Fields: fields, Teammates: teammates})
		def := newDefinition(fields, newView(host.DockerAgent, host.DockerAgent, reading, d.colorIn(node)))
		def.Name, def.Line, def.Guessed = key.Value, key.Line, f.Host == nil
		isTeam = isTeam || def.Model != "" || yamlfile.Get(node, "instruction") != nil
		content.Definitions, nodes = append(content.Definitions, def), append(nodes, node)
	}
	if !isTeam {
		return Content{}, nil
	}
	content.edits = func(def *Definition, color string) ([][]splice, error) {
		edit, err := d.editInPlace(nodes[def.index], def.Color, color)
		return [][]splice{edit}, err
	}
	return content, nil
}

// hasAgentsKey reads all the lines, and reports whether one opens with that key.
func (d *document) hasAgentsKey() (found bool) {
	for line, more := d.nextLine(); more; line, more = d.nextLine() {
		key, _ := entryKey(string(line[:min(len(line), 16)]))
		found = found || strings.EqualFold(key, "agents") && line[0] != ' '
	}
	return found
}
