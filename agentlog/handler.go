package agentlog

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/agenthue/agenthue"
)

// mostJoins is how many agents a handler adds to its team. Later ones get their
// hash colour, so that an endless run of ids cannot fill memory.
const mostJoins = 10000

// Handler writes records in the format of [slog.TextHandler], each after the name of
// its agent. A zero or nil Handler discards them.
type Handler struct {
	shared *handlerShared
	agent  string
	attrs  []byte // from WithAttrs, formatted
	groups
}

// handlerShared is common to a handler and those made from it.
type handlerShared struct {
	out       *output
	team      *agenthue.Team
	key       string
	level     slog.Leveler
	addSource bool
	agentOf   func(context.Context) string
	replace   func(groups []string, a slog.Attr) slog.Attr
	joins     atomic.Int64
	buffers   sync.Pool // of *[]byte
}

// Option configures a new [Handler].
type Option func(*handlerShared)

// WithLevel sets the least level that is written. The default is [slog.LevelInfo].
func WithLevel(level slog.Leveler) Option { return func(s *handlerShared) { s.level = level } }

// WithSource adds the file and line of each call.
func WithSource() Option { return func(s *handlerShared) { s.addSource = true } }

// WithReplaceAttr rewrites or drops attributes, as [slog.HandlerOptions.ReplaceAttr] does.
// It is not called for the one that names the agent.
func WithReplaceAttr(replace func(groups []string, a slog.Attr) slog.Attr) Option {
	return func(s *handlerShared) { s.replace = replace }
}

type contextKey struct{}

// NewContext returns a context that names an agent. A record logged with it is that
// agent's, unless the record or its logger has an attribute that names another.
//
//	log.InfoContext(agentlog.NewContext(ctx, "coder"), "patch ready")
func NewContext(ctx context.Context, agent string) context.Context {
	return context.WithValue(ctx, contextKey{}, agent)
}

// FromContext is the agent that [NewContext] named, or "".
func FromContext(ctx context.Context) string {
	if ctx == nil {
		return ""
	}
	agent, _ := ctx.Value(contextKey{}).(string)
	return agent
}

// WithAgentFrom replaces [FromContext], for a program whose contexts already name the agent.
func WithAgentFrom(agentOf func(context.Context) string) Option {
	return func(s *handlerShared) { s.agentOf = agentOf }
}

// NewHandler returns a handler that takes the agent from the attribute with this
// key, outside any group. Its value is a name or an [agenthue.Identity]. The agent
// joins the team unless it is live or retired.
//
//	log := slog.New(agentlog.NewHandler(os.Stdout, team, "agent"))
//	log.Info("patch ready", "agent", "coder", "files", 2)
func NewHandler(w io.Writer, team *agenthue.Team, key string, options ...Option) *Handler {
	s := &handlerShared{out: outputFor(w), team: orNew(team), key: key}
	for _, option := range options {
		if option != nil {
			option(s)
		}
	}
	if s.level == nil {
		s.level = slog.LevelInfo
	}
	if s.agentOf == nil {
		s.agentOf = FromContext
	}
	return &Handler{shared: s}
}

func (h *Handler) discards() bool { return h == nil || h.shared == nil }

// Enabled implements [slog.Handler].
func (h *Handler) Enabled(_ context.Context, level slog.Level) bool {
	return !h.discards() && level >= h.shared.level.Level()
}

// WithAttrs implements [slog.Handler].
func (h *Handler) WithAttrs(attrs []slog.Attr) slog.Handler {
	if h.discards() {
		return h
	}
	l := line{text: slices.Clip(h.attrs), agent: h.agent, agentKey: h.shared.key, replace: h.shared.replace}
	for _, attr := range attrs {
		l.add(h.groups, attr)
	}
	h.shared.identity(l.agent) // so that the column is wide enough from the first line
	return &Handler{shared: h.shared, agent: l.agent, attrs: l.text, groups: h.groups}
}

// WithGroup implements [slog.Handler].
func (h *Handler) WithGroup(name string) slog.Handler {
	if h.discards() || name == "" {
		return h
	}
	return &Handler{shared: h.shared, agent: h.agent, attrs: h.attrs, groups: h.inside(name)}
}

// Handle implements [slog.Handler].
func (h *Handler) Handle(ctx context.Context, record slog.Record) error {
	if h.discards() {
		return nil
	}
	s := h.shared
	buffer, _ := s.buffers.Get().(*[]byte)
	if buffer == nil {
		buffer = new([]byte)
	}
	l := line{text: (*buffer)[:0], agent: h.agent, agentKey: s.key, replace: s.replace}
	l.begin(&record, s.addSource)
	l.text = append(l.text, h.attrs...)
	for attr := range record.Attrs {
		l.add(h.groups, attr)
	}
	if l.agent == "" {
		l.agent = s.agentOf(ctx)
	}
	l.text = append(l.text, '\n')
	err := s.out.write(s.team, s.identity(l.agent), bytes.TrimPrefix(l.text, []byte(" ")), nil)
	*buffer = l.text
	if cap(l.text) <= keptBuffer {
		s.buffers.Put(buffer)
	}
	return err
}

// identity is the zero one for a record without an agent.
func (s *handlerShared) identity(agent string) agenthue.Identity {
	if agent == "" {
		return agenthue.Identity{}
	}
	id, live := s.team.Lookup(agent)
	if live || id.Retired() || s.joins.Add(1) > mostJoins {
		return id
	}
	return s.team.Join(agent)
}
