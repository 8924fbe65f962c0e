package docker

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/run/format/lines"
	"github.com/agenthue/agenthue/internal/run/format/sqlite"
)

const itemsQuery = `
	SELECT id, position, item_type, agent_name, message_json, implicit, subsession_id FROM session_items
	WHERE session_id = ? AND position > ? ORDER BY position, id`

// A row is one of session_items.
type row struct {
	message
	key, position     int64
	kind, data, child string
}

func rowOf(r sqlite.Row) row {
	return row{message: message{agent: r.Text(3), isImplicit: r.Int(5) != 0}, key: r.Int(0), position: r.Int(1), kind: r.Text(2), data: r.Text(4), child: r.Text(6)}
}

func (r *row) parse() (isValid bool) {
	if r.kind != "message" && r.kind != "error" {
		return true
	}
	s := jsonscan.New(r.data)
	if r.scan(s); r.kind == "error" {
		r.role = r.kind
	}
	return s.Valid()
}

// A storeReader reads one run. Rows are fetched on one goroutine while they are
// shown on another.
type storeReader struct {
	runIndex
	path    string
	isLive  bool
	entered map[string]bool // in a damaged store, sessions may hold each other

	position int64 // of the last of the run's own rows that was fetched
	listed   int   // how many items of its list were shown, in an early layout
}

func readStore(ctx context.Context, in *run.Input, t *team) error {
	r := &storeReader{runIndex: runIndex{db: sqlite.OpenInput(ctx, in)}, path: in.Path, isLive: in.Watcher != nil, position: -1}
	defer r.db.Close()
	id, err := r.db.Choose(ctx, &r.runIndex, in, t.out)
	if err != nil {
		return err
	}
	r.entered = map[string]bool{id: true}
	folder, exists := "", false
	err = r.db.Read(func(c *sqlite.Conn) {
		r.layout = layoutOf(c)
		for found := range c.Rows("SELECT "+r.folderColumn()+", created_at FROM sessions WHERE id = ?", id) {
			folder, t.began, exists = found.Text(0), run.ParseTime(found.Text(1)), true
		}
	})
	if err != nil || !exists {
		return cmp.Or(err, sqlite.ErrNoSuchRun)
	}
	t.setFolder(folder)
	for root := (&conversation{team: t}); ; {
		if err := cmp.Or(r.showTitle(id, t), r.showList(id, root), r.showRows(ctx, id, root)); err != nil || !r.isLive {
			return err
		}
		if _, err := in.Await(ctx, t.out, time.Time{}); err != nil {
			return err
		}
	}
}

func (r *storeReader) showTitle(id string, t *team) error {
	title := ""
	err := r.db.Read(func(c *sqlite.Conn) { title = r.titleOf(c, id) })
	t.setTitle(title)
	return err
}

// showList is for the early layout, in which the host rewrites one list.
func (r *storeReader) showList(id string, root *conversation) error {
	list := ""
	if err := r.db.Read(func(c *sqlite.Conn) { list = r.listOf(c, id) }); err != nil || list == "" {
		return err
	} else if !jsonscan.Valid(list) {
		return errors.New("the session's messages are damaged")
	}
	count := 0
	for it := range itemsOf(list) {
		if count++; count > r.listed {
			if err := root.addItem(&it); err != nil {
				return err
			}
		}
	}
	r.listed = max(r.listed, count)
	return nil
}

// The kinds of row that fetch puts around a sub-session's.
const enterKind, leaveKind = "(", ")"

func (r *storeReader) showRows(ctx context.Context, id string, root *conversation) (err error) {
	if !r.hasItems {
		return nil
	}
	r.position = max(r.position, int64(r.listed)-1) // the host may have turned the list into rows
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	batches := make(chan []row, 16)
	go func() {
		defer close(batches)
		r.fetch(ctx, id, &r.position, 0, batches)
	}()
	stack := []*conversation{root}
	for batch := range batches {
		for i := 0; i < len(batch) && err == nil; i++ {
			if stack, err = r.show(&batch[i], stack); err != nil {
				cancel()
			}
		}
	}
	return cmp.Or(err, r.db.Err(), ctx.Err())
}

func (r *storeReader) show(it *row, stack []*conversation) ([]*conversation, error) {
	c := stack[len(stack)-1]
	switch {
	case it.kind == enterKind:
		child, err := c.enter()
		return append(stack, child), err
	case it.kind == leaveKind:
		c.leave()
		return stack[:len(stack)-1], nil
	case !it.parse():
		c.out.Sink.Damaged(r.path, int(it.key), "not a JSON object")
	default:
		it.origin = run.Origin{Bodies: r, At: it.key}
		c.add(&it.message)
	}
	return stack, c.out.Err
}

// fetch sends a session's rows after a position, with those of its sub-sessions
// in their places.
func (r *storeReader) fetch(ctx context.Context, id string, position *int64, depth int, to chan<- []row) {
	for hasMore := true; hasMore && ctx.Err() == nil && depth <= maxDepth; {
		var rows []row
		rows, hasMore = r.rowsAfter(id, *position)
		if !hasMore && r.isLive && depth == 0 {
			rows = withoutDraft(rows)
		}
		if len(rows) > 0 {
			*position = rows[len(rows)-1].position
		}
		for len(rows) > 0 {
			at := slices.IndexFunc(rows, func(it row) bool { return it.child != "" && !r.entered[it.child] })
			if at < 0 {
				to <- rows
				break
			}
			child := rows[at].child
			r.entered[child], rows[at].kind = true, enterKind
			to <- rows[:at+1]
			r.fetch(ctx, child, new(int64(-1)), depth+1, to)
			to <- []row{{kind: leaveKind}}
			rows = rows[at+1:]
		}
	}
}

// rowsAfter returns a batch of a session's rows. If the read fails it returns none,
// and the DB keeps the error.
func (r *storeReader) rowsAfter(id string, position int64) (rows []row, hasMore bool) {
	err := r.db.Read(func(c *sqlite.Conn) {
		const usualCount = 24
		rows, hasMore = make([]row, 0, usualCount), false
		size := 0
		for found := range c.Rows(itemsQuery, id, position) {
			// Stopping before a message, not a sub-session, means that no draft is cut off.
			it := rowOf(found)
			if hasMore = size > lines.BlockSize && it.child == ""; hasMore {
				return
			}
			rows, size = append(rows, it), size+len(it.data)
		}
	})
	if err != nil {
		return nil, false
	}
	return rows, hasMore
}

// withoutDraft leaves out a last reply that still streams, and the sessions of
// background agents that have ended meanwhile.
func withoutDraft(rows []row) []row {
	for at, it := range slices.Backward(rows) {
		if it.child == "" {
			if it.parse(); it.isDraft() {
				return rows[:at]
			}
			break
		}
	}
	return rows
}

// Body implements [run.BodyReader].
func (r *storeReader) Body(at int64, part uint32) (string, error) {
	it := row{kind: "message"}
	err := r.db.Read(func(c *sqlite.Conn) { it.data = c.Text("SELECT message_json FROM session_items WHERE id = ?", at) })
	switch {
	case err != nil || !it.parse() || int(part) > len(it.calls):
		return "", cmp.Or(err, errChanged)
	case part > 0:
		return it.calls[part-1].input, nil
	}
	return run.CleanText(it.words()), nil
}
