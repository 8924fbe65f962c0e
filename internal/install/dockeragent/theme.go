package dockeragent

import (
	"strconv"

	"github.com/charmbracelet/colorprofile"
	"go.yaml.in/yaml/v4"

	"github.com/agenthue/agenthue/internal/host/dockertheme"
	"github.com/agenthue/agenthue/internal/yamlfile"
	"github.com/agenthue/agenthue/palette"
)

const (
	header = `# Written by "agenthue install".`

	usualTeam = 8
)

// hues were found by simulated annealing over whole degrees, for names and badges at once, in true colour
// and at 256. The first eight keep the floors, and no team of any size does worse than with the host's own.
func hues(dark bool) []float64 {
	if dark {
		return []float64{139, 20, 254, 63, 349, 182, 205, 332, 50, 160, 218, 191, 15, 213, 157, 120}
	}
	return []float64{339, 208, 52, 180, 261, 4, 30, 307, 280, 150, 118, 217, 18, 175, 110, 84}
}

// isBetter reports whether a team of any size lies at least as far apart under ours, in and out of tmux.
func isBetter(ours, own dockertheme.Theme) bool {
	for n := 2; n <= len(ours.AgentHues)+1; n++ {
		for _, profile := range []colorprofile.Profile{colorprofile.TrueColor, colorprofile.ANSI256} {
			was := dockertheme.Measure(own.Agents(n, profile))
			if !dockertheme.Measure(ours.Agents(n, profile)).Meets(palette.Floor{Separation: was.Separation, WorstView: was.WorstView}) {
				return false
			}
		}
	}
	return true
}

// encodeTheme writes a theme's file, with all else that the file it came from holds.
func encodeTheme(t dockertheme.Theme) ([]byte, error) {
	root, err := yamlfile.Parse(t.File)
	if err != nil {
		return nil, err
	}
	list := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	for _, hue := range t.AgentHues {
		list.Content = append(list.Content, scalar(strconv.Itoa(int(hue))))
	}
	colors := yamlfile.Get(root, "colors")
	if yamlfile.IsNull(colors) {
		colors = &yaml.Node{Kind: yaml.MappingNode}
	}
	set(colors, "agent_hues", list)
	set(root, "version", scalar("1"))
	name := scalar(t.Name + " + agenthue")
	name.Style = yaml.DoubleQuotedStyle
	set(root, "name", name)
	set(root, "colors", colors)
	text, err := yaml.Marshal(root)
	return append([]byte(header+"\n"), text...), err
}

func scalar(value string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: value} }

func set(node *yaml.Node, key string, value *yaml.Node) {
	for i := 0; i < len(node.Content); i += 2 {
		if node.Content[i].Value == key {
			node.Content[i+1] = value
			return
		}
	}
	node.Content = append(node.Content, scalar(key), value)
}
