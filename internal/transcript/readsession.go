package transcript

import (
	"context"
	"io"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

func (r *reading) readSession(ctx context.Context, kind format, parse func(string) *record) (err error) {
	lead := &source{path: r.Path, lines: r.lines}
	files := &merger{out: r.out, parse: parse, final: r.lines.final, byPath: map[string]*source{}}
	defer files.close()
	ahead := &foresight{}
	if r.file != nil {
		if ahead, err = foresee(io.NewSectionReader(r.file, 0, 1<<62), parse); err != nil {
			return err
		}
		files.catalog = r.newCatalog(kind, parse, ahead)
		for _, id := range ahead.order {
			if files.catalog.has(id) {
				files.waiting = append(files.waiting, files.catalog.byKey[files.catalog.key(id)]...)
			}
		}
		files.topUp(parse, files.final)
	}
	s := newSession(r.out, files, ahead)
	for {
		files.wake(lead)
		s.catchUp()
		if r.out.err != nil || r.follower == nil {
			s.reportUnanswered()
			return r.out.err
		}
		changed := ""
		if files.catalog == nil || !r.follower.watch(files.catalog.folders...) {
			if changed, err = r.await(ctx); err != nil {
				return err
			}
		}
		s.notice(changed)
	}
}

// newCatalog is nil for a sub-agent's own file, whose neighbours are not its children.
func (r *reading) newCatalog(kind format, parse func(string) *record, ahead *foresight) *catalog {
	path, err := filepath.Abs(r.Path)
	if err != nil || strings.HasPrefix(filepath.Base(path), "agent-") {
		return nil
	}
	c := &catalog{
		lead: path, format: kind, parse: parse, sessionID: strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)),
		named: map[string]bool{}, teammates: map[string]bool{}, seen: map[string]bool{}, byKey: map[string][]*childFile{},
	}
	for line := range strings.Lines(r.lines.block) {
		if id := gjson.Get(line, map[format]string{claudeSession: "sessionId", piSession: "id"}[kind]).Str; filepath.IsLocal(id) {
			c.sessionID = strings.Clone(id)
			break
		}
	}
	for _, id := range ahead.agentOf {
		c.named[c.key(id)] = true
	}
	for _, id := range ahead.teammates {
		c.teammates[id] = true
	}
	c.isLive = r.follower != nil
	c.scan()
	return c
}
