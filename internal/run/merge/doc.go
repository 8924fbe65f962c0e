// Package merge turns the threads of a run, one for each agent, into one
// stream of events, which is the same whether the run is live or finished.
//
// A format only parses: it gives [Read] a [Source] of threads, whose feeds yield
// a [Step] for each thing that a line records. A step then goes through four stages:
//
//  1. Buffer (fetch.go). Threads are read in batches, on other processors and
//     ahead of their turn, within a bound on memory.
//  2. Order (merge.go, read.go). The thread whose next step is earliest goes first.
//     A report of an agent's end is blocked until that agent's own steps have gone.
//     In a live run, a step also waits briefly if another file is behind (lag.go).
//  3. Link (link.go, threads.go, prompts.go). A thread's steps are held back until
//     it has an agent: that of the call that started it, or else one with no call.
//  4. Apply (apply.go). The step updates its agent and becomes events. What a host
//     records in several places is shown once: messages (messages.go), and starts,
//     answers and ends (lifecycle.go, reports.go).
//
// The rest is for formats to build on: threads from files of JSON lines (feed.go,
// folders.go), and what several hosts write alike (history.go, tags.go, task.go).
package merge
