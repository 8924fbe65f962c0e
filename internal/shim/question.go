// Package shim answers the small programs that install puts into hosts. A shim
// says which agents it sees, and is told how to draw them. The package knows no host.
package shim

// Command is the hidden command. It reads a [Question] as JSON, and prints an [Answer].
const Command = "shim"

// Question is what a shim knows. Only Host is required.
type Question struct {
	Host   string `json:"host"`   // as --host names it
	Folder string `json:"folder"` // where the host runs

	Run       string `json:"run"`       // the run's id, as "agenthue runs" gives it
	Path      string `json:"path"`      // its file or store, if known
	Continues string `json:"continues"` // an earlier run, whose agents work on in this one
	PID       int    `json:"pid"`       // of the host; -1 if the host itself started the command
	HasEnded  bool   `json:"ended"`     // the host has closed the run

	// Agents are those that the shim has news of, oldest first. One that is left out stays as it was.
	Agents []Agent `json:"agents"`

	Background string `json:"background"` // "dark", "light" or #rrggbb; empty if the host does not say
	Depth      int    `json:"depth"`      // bits of colour that the host draws: 24, 8 or 4; 0 goes by the environment
}

// Agent is one agent on the host's screen. The lead's id is "lead".
type Agent struct {
	ID      string   `json:"id"`      // as cat gives it, or else the id of the call that started the agent
	Aliases []string `json:"aliases"` // its other ids, such as that call's
	Type    string   `json:"type"`
	Name    string   `json:"name"`
	Color   string   `json:"color"`  // that the host has given it, if any
	Status  string   `json:"status"` // "running" (the default), "waiting" for permission, "idle", "done", "failed" or "stopped"
}

// Answer has the folder's badge, and those of the agents that were asked about or are at work.
type Answer struct {
	Folder *Badge  `json:"folder,omitempty"`
	Agents []Badge `json:"agents"` // those that have ended, and then the rest in the order that they started
}

// Badge is how to draw an agent or a folder. A colour is #rrggbb, and is exactly one
// that the host can draw at the question's depth.
type Badge struct {
	ID      string   `json:"id,omitempty"`
	Aliases []string `json:"aliases,omitempty"`
	Status  string   `json:"status,omitempty"`

	Label string `json:"label"`
	Mark  string `json:"mark"` // one column, or empty if the colour alone tells the agent apart

	Accent Ink `json:"accent"` // for text or a dot, on the host's background
	Fill   Ink `json:"fill"`
	Text   Ink `json:"text"` // on the fill

	// AsBadge says that the accent does not read as text, so the label should be drawn on the fill.
	AsBadge bool `json:"asBadge,omitempty"`

	// Drawn is the whole badge and Dot its mark alone, with escape sequences.
	Drawn string `json:"drawn"`
	Dot   string `json:"dot"`
}

// Ink is one colour.
type Ink struct {
	Hex   string `json:"hex"`
	Index int    `json:"index"` // among the terminal's 256, or -1
}
