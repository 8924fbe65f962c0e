package opencode

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/fleet"
	"github.com/agenthue/agenthue/internal/install"
	"github.com/agenthue/agenthue/internal/install/nudge"
	"github.com/agenthue/agenthue/palette"
	"github.com/agenthue/agenthue/theme"
)

// An entry for any other name would define a new agent.
func builtInAgents() []string { return []string{"build", "plan", "general", "explore"} }

// settingsFiles are the files that opencode merges, the one that wins first.
func settingsFiles() []string { return []string{"opencode.jsonc", "opencode.json", "config.json"} }

// chooseColors returns a colour for each built-in agent to which the person has given none.
func chooseColors(p *install.Plan) (map[string]string, error) {
	var agents, kept []string
	var fixed []colormath.RGB
	for _, agent := range builtInAgents() {
		color := definedColor(p, agent)
		for _, name := range settingsFiles() {
			file, err := p.Open(name)
			if err != nil {
				return nil, err
			}
			color = cmp.Or(color, file.String("agents", agent, "color"), file.String("mode", agent, "color"), file.String("agent", agent, "color"))
		}
		if color == "" {
			agents = append(agents, agent)
			continue
		}
		kept = append(kept, agent)
		if c, err := colormath.ParseHex(p.Host.Colors.Shade(p.Host.Colors.Themes[0], color)); err == nil {
			fixed = append(fixed, c)
		}
	}
	colors := map[string]string{}
	for i, c := range opencodeColors(len(agents), fixed, p.RecordTerminal(true).Theme) {
		colors[agents[i]] = c.String()
	}
	if agents != nil {
		p.Note("These agents have colours that no longer move: %s.", strings.Join(agents, ", "))
	}
	if kept != nil {
		p.Note("These keep the colours that you gave them: %s.", strings.Join(kept, ", "))
	}
	return colors, nil
}

// recognizeOldColors marks the colours that earlier versions wrote into the settings for the usual
// dark terminal. Those for another terminal are known only from the record.
func recognizeOldColors(p *install.Plan) error {
	old := map[string]string{"build": "#3c80ff", "plan": "#b36eb3", "general": "#00a26e", "explore": "#c47f00"}
	for _, name := range settingsFiles() {
		file, err := p.Open(name)
		if err != nil {
			return err
		}
		for _, agent := range builtInAgents() {
			if path := []string{"agent", agent, "color"}; file.String(path...) == old[agent] {
				file.Restore(path, "")
			}
		}
	}
	return nil
}

// definedColor is the colour in the person's own file for an agent, or "".
func definedColor(p *install.Plan, agent string) string {
	for _, root := range slices.Backward(p.Host.UserDirs(p.Env)) {
		for _, folder := range slices.Backward(p.Host.Agents) {
			found, err := fleet.Find([]fleet.Root{{Path: filepath.Join(root, folder.Name, agent+".md")}}, fleet.Search{})
			if err == nil && len(found.Agents) > 0 && found.Agents[0].Color.Value != "" {
				return found.Agents[0].Color.Value
			}
		}
	}
	return ""
}

// opencodeColors returns n colours near the first slots that the fixed ones leave free. opencode draws the same
// hex in its dark and its light mode, so they are readable in the person's mode, and still legible in the other.
func opencodeColors(n int, fixed []colormath.RGB, th theme.Theme) []colormath.RGB {
	const clearance, maxHueGap, minChroma, legible = 20, 25, 35, 3
	task := nudge.Task{Fixed: fixed, MaxMove: math.Inf(1)}
	for _, slot := range palette.New(th, colorprofile.TrueColor).Slots(palette.Size) {
		isTaken := slices.ContainsFunc(fixed, func(c colormath.RGB) bool { return nudge.HueGap(c, slot.Fill.RGB) < clearance })
		if !isTaken && len(task.Targets) < n {
			task.Targets = append(task.Targets, slot.Fill.RGB)
		}
	}
	// The backgrounds of its prompt, where a name has the least contrast.
	own, other := colormath.RGB{R: 0x1e, G: 0x1e, B: 0x1e}, colormath.RGB{R: 0xf5, G: 0xf5, B: 0xf5}
	if !th.IsDark() {
		own, other = other, own
	}
	for _, aim := range []struct {
		floor    palette.Floor
		contrast float64
	}{
		{palette.Floor{Separation: 25, WorstView: 11}, legible},
		{palette.Floor{Separation: 16, WorstView: 8}, legible},
		{palette.Floor{Separation: 16, WorstView: 8}, 1},
	} {
		task.Renderings = []nudge.Rendering{{Floor: aim.floor}}
		task.Admits = func(i int, c colormath.RGB, _ nudge.Rendering) bool {
			return nudge.HueGap(c, task.Targets[i]) <= maxHueGap && nudge.Chroma(c) >= minChroma &&
				min(colormath.Contrast(c, own), colormath.Contrast(c, th.Background)) >= colormath.Readable && colormath.Contrast(c, other) >= aim.contrast
		}
		if colors := task.Solve(); colors != nil {
			return colors
		}
	}
	return task.Targets
}
