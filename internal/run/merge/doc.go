// Package merge turns the threads of a run, one for each agent, into one
// stream of events, which is the same whether the run is live or finished.
//
// A format only parses: it gives [Read] its [Threads], whose readers yield a [Step]
// for each thing that a line records. A step then goes through four stages. Each is
// a type, and uses only the stages before it:
//
//  1. The fetcher reads threads in batches, on other processors and ahead of
//     their turn, within a bound on memory.
//  2. The scheduler picks the thread whose next step is earliest, and holds back
//     the threads that must wait for others (precedence.go has the rules).
//  3. The linker gives each thread its agent: that of the call that started it,
//     or else a new agent with no call.
//  4. The applier turns the step into events. What a host records in several
//     places, such as a message or an agent's end, is shown once.
//
// A session drives the stages, and a roster holds the agents that the last two share.
//
// A rule that a host needs names its case in brackets. [claude/team] is the fixture
// format/claude/testdata/team.txtar. [Claude Code: "twins"] is that host's case of
// that name in this package's tests.
//
// The rest is for formats to build on: threads from files of JSON lines (files.go,
// folders.go), and what several hosts write alike (linetree.go, tags.go, task.go).
package merge
