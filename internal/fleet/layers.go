package fleet

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/agenthue/agenthue/internal/fleet/definition"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/host/value"
)

// mergeLayers makes one agent of the definitions that a host lays over each other:
// entries in its settings, and over those a Markdown file. The definition that gives
// the colour stands for the agent. The others are dropped, unless they have a fault to report.
func mergeLayers(agents []*Entry, files []*file) []*Entry {
	settingsFiles := slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return f.settings.Kind == value.Absent })
	if len(settingsFiles) == 0 {
		return agents
	}
	slices.SortStableFunc(settingsFiles, func(a, b *file) int { return a.layer() - b.layer() })
	settings := map[Team]value.Value{}
	for _, f := range settingsFiles {
		team := Team{f.File.Host, f.teamDir}
		settings[team] = value.Merge(settings[team], f.settings)
	}
	type identity struct {
		team Team
		name string
	}
	layers := map[identity][]*Entry{}
	for _, a := range agents {
		if own, hasSettings := settings[a.Team()]; hasSettings {
			a.SetSettings(own)
			if a.IsOverlaid = a.IsReplaced; !a.IsReplaced {
				layers[identity{a.Team(), a.Name}] = append(layers[identity{a.Team(), a.Name}], a)
			}
		}
	}
	for _, same := range layers {
		mergeAgent(same)
	}
	return slices.DeleteFunc(agents, func(a *Entry) bool {
		return a.IsOverlaid && !a.IsReplaced && a.Outcome == host.Loads && (a.HasValidColor() || a.Color.Line == 0)
	})
}

// layer ranks a file: the host lays later ones over earlier ones.
func (p *Place) layer() int {
	switch {
	case p.File.Format != definition.Settings:
		return 2
	case filepath.Dir(p.Abs) != p.teamDir:
		return 1
	}
	return 0
}

func mergeAgent(layers []*Entry) {
	slices.SortStableFunc(layers, func(a, b *Entry) int { return cmp.Compare(a.layer(), b.layer()) })
	// Two Markdown files of one name are a mistake, which is reported as such.
	if first := slices.IndexFunc(layers, func(a *Entry) bool { return a.File.Format != definition.Settings }); first >= 0 {
		layers = layers[:first+1]
	}
	chosen := len(layers) - 1
	for i, a := range layers {
		if a.Color.HostSeesKey {
			chosen = i
		}
	}
	agent := layers[chosen]
	for _, under := range slices.Backward(layers[:chosen]) {
		agent.absorb(under, false)
	}
	for _, over := range layers[chosen+1:] {
		agent.absorb(over, true)
	}
}

func (a *Entry) absorb(other *Entry, isOver bool) {
	a.Absorb(other.Definition, isOver)
	a.IsNeighbor = a.IsNeighbor && other.IsNeighbor
	other.IsOverlaid = true
}
