package run

// Identifier is a [Format] whose runs' ids are not simply their files' names.
type Identifier interface {
	// Identify returns the id that List and Describe give the run in a file, or ""
	// if it has none. It consumes nothing of the input.
	Identify(*Input) string
}
