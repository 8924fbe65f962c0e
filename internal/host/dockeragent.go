package host

import "github.com/agenthue/agenthue/internal/host/value"

// DockerAgent is docker-agent, once named cagent.
var DockerAgent = &Host{
	Name: "docker-agent", Title: "docker-agent",
	Layout: Layout{Naming: ByTeamFile, configDir: userPath{usual: ".config/cagent"}, dataDir: userPath{usual: ".cagent"}},
	Colors: Colors{Penalty: "the team file will not load"},
	tools:  dockerAgentTools,
}

func dockerAgentTools(r Reading) Tools {
	fields := r.Fields
	var g grant
	for _, toolset := range fields.Get("toolsets").Elements() {
		g.listed = append(g.listed, toolset.Get("type").Text)
	}
	toolsets := vocabulary{dispatch: []string{"background_agents"}, edit: []string{"filesystem"}}
	t := toolsets.tools(g, value.Value{})
	for _, key := range []string{"sub_agents", "handoffs"} {
		if agents := splitAtCommas(fields.Get(key)); len(agents) > 0 {
			t.Lists.Dispatch, t.Can.Dispatch, t.Dispatches = key, key, append(t.Dispatches, agents...)
		}
	}
	return t
}
