package run

// Tools names those of a host's tools whose calls mean more than a call.
type Tools struct {
	Edits     []string // write the file that an argument names
	Patches   []string // take a patch, which names the files
	Questions []string // ask the human, and return the answer
	Plans     []string // ask the human to approve a plan
}
