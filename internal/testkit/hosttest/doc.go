// Package hosttest runs real agent hosts against a scripted model, on Linux.
//
// Each test makes a [World]: a scratch home and project, an environment made
// from nothing, a made-up key, and a model that answers from a [Script]. [Main]
// installs the hosts and moves the tests into a network namespace that has only
// loopback. The tests are behind a build tag:
//
//	go test -tags hosts -count=1 ./internal/testkit/hosttest
//
// With AGENTHUE_HOSTS_NEWEST=1 they run on the hosts' newest versions.
package hosttest
