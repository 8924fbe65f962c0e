package ledger

import "time"

// Presence is what a run's shim has said of the host's process.
type Presence struct {
	PID     int    `json:"pid,omitempty"`
	Started string `json:"started,omitempty"` // tells the process from a later one with its id

	// Namespace is that of the id. A container has its own.
	Namespace string `json:"namespace,omitempty"`

	// The tmux pane that the host is in, such as "%3", and the socket of its server.
	Pane   string `json:"pane,omitempty"`
	Socket string `json:"socket,omitempty"`

	// Waiting has the agents that wait for permission, under each of their ids, and since when.
	Waiting map[string]time.Time `json:"waiting,omitempty"`

	// Ended is when the host closed the run, if it said so.
	Ended time.Time `json:"ended,omitzero"`
}
