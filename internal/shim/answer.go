package shim

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run/ledger"
	"github.com/agenthue/agenthue/internal/run/runteam"
)

// Adapter is an installer whose host runs the command itself, as a hook or a status
// line. "agenthue shim HOST" gives it the host's own input, and prints its output.
type Adapter interface {
	Adapt(input []byte, env project.Env, ask func(Question) (Answer, error)) (output []byte, err error)
}

// Answerer answers questions. Its FleetOf and Env are those of cat, so its colours are too.
type Answerer struct {
	runteam.Options

	// Screen is what the question's host is drawn on, as far as the question does not say.
	Screen func(Question) Screen
}

// Answer records what the question says in the run's ledger, and returns the badges.
func (s Answerer) Answer(ctx context.Context, q Question) (Answer, error) {
	if q.Host == "" {
		return Answer{}, errors.New("the question names no host")
	}
	p := newPainter(q, s.Screen(q))
	answer := Answer{Folder: p.folder(q.Folder, s.Env), Agents: []Badge{}}
	if q.Run == "" && len(q.Agents) == 0 {
		return answer, nil
	}
	u := update{Answerer: s, question: q, now: time.Now().UTC(), recorder: runteam.Recorder{
		Team:  runteam.NewTeamLike(p.team),
		Fleet: sync.OnceValue(func() runteam.Fleet { return s.FleetOf(q.Host, q.Folder) }),
	}}
	ledger.Update(s.Env, ledger.Key{Host: q.Host, Run: q.Run}, func(l *ledger.Ledger) {
		u.Ledger = l
		answer.Agents = p.agents(l, u.record(ctx))
	})
	return answer, nil
}
