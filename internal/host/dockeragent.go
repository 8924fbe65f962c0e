package host

import (
	"path"
	"strings"

	"github.com/agenthue/agenthue/internal/host/value"
	"github.com/agenthue/agenthue/internal/text"
)

// DockerAgent is docker-agent, once named cagent.
var DockerAgent = &Host{
	Name: "docker-agent", Title: "docker-agent",
	Layout:   Layout{Naming: ByTeamFile, configDir: userPath{usual: ".config/cagent"}, dataDir: userPath{usual: ".cagent"}},
	Colors:   Colors{Penalty: "the team file will not load"},
	validate: validateDockerAgent, tools: dockerAgentTools,
}

// validateDockerAgent checks that the agents which one hands work to exist. A path,
// an image or a URL names an agent outside the team file.
func validateDockerAgent(c *checker, r Reading) {
	c.penalty = Stops
	for _, key := range []string{"sub_agents", "handoffs", "force_handoff"} {
		for _, agent := range r.Fields.Get(key).Elements() {
			isExternal := strings.ContainsAny(agent.Text, `/\`) || text.HasWord(".yaml .yml .hcl", path.Ext(agent.Text))
			if agent.Text != "" && !isExternal && !r.Teammates[agent.Text] {
				c.fail(agent, "%s names %q, which is not in the team: add that agent, or remove the name", key, agent.Text)
			}
		}
	}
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
