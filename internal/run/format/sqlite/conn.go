package sqlite

import (
	"errors"
	"fmt"
	"iter"

	"modernc.org/libc"
	sqlite "modernc.org/sqlite/lib"
)

// A Conn is a connection in a read transaction. It keeps its first error, after
// which queries have no rows.
//
// It calls SQLite's own interface. The database/sql driver takes nearly twice as
// long, and has no way to turn off the checkpoint on closing.
type Conn struct {
	tls        *libc.TLS
	handle     uintptr
	statements map[string]uintptr
	reserved   []uintptr
	err        error
}

var errLocked = errors.New("the store is locked by another program: try again when that has finished")

const pointerSize = 8 // or less

func connect(uri string, isExclusive bool) *Conn {
	c := &Conn{tls: libc.NewTLS(), statements: map[string]uintptr{}}
	// The allocator unmaps a size class's page whenever it empties, which would be
	// after each row. One block of each size keeps them mapped.
	for size := int32(16); size <= 1<<16; size *= 2 {
		c.reserved = append(c.reserved, sqlite.Xsqlite3_malloc(c.tls, size*3/4))
	}
	c.handle = c.create(uri, func(name, out uintptr) int32 {
		return sqlite.Xsqlite3_open_v2(c.tls, name, out, sqlite.SQLITE_OPEN_READONLY|sqlite.SQLITE_OPEN_URI|sqlite.SQLITE_OPEN_NOMUTEX, 0)
	})
	if c.err == nil {
		// Closing would otherwise delete a WAL in which it finds nothing.
		on := libc.NewVaList(int32(1), uintptr(0))
		defer libc.Xfree(c.tls, on)
		c.check(sqlite.Xsqlite3_db_config(c.tls, c.handle, sqlite.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, on))
	}
	if isExclusive {
		c.exec("PRAGMA locking_mode = EXCLUSIVE")
	}
	c.exec("PRAGMA temp_store = MEMORY")
	c.exec("PRAGMA cache_size = 128") // most pages are read once
	return c
}

func (c *Conn) close() {
	for _, statement := range c.statements {
		sqlite.Xsqlite3_finalize(c.tls, statement)
	}
	sqlite.Xsqlite3_close_v2(c.tls, c.handle)
	for _, block := range c.reserved {
		sqlite.Xsqlite3_free(c.tls, block)
	}
	c.tls.Close()
}

// create calls a function that makes an object from a text.
func (c *Conn) create(text string, call func(text, out uintptr) int32) uintptr {
	copied, err := libc.CString(text)
	if err != nil {
		c.err = err
		return 0
	}
	defer libc.Xfree(c.tls, copied)
	out := c.tls.Alloc(pointerSize)
	defer c.tls.Free(pointerSize)
	c.check(call(copied, out))
	return libc.AtomicLoadPUintptr(out)
}

func (c *Conn) check(code int32) {
	if c.err != nil {
		return
	}
	switch code {
	case sqlite.SQLITE_OK, sqlite.SQLITE_DONE:
	case sqlite.SQLITE_BUSY, sqlite.SQLITE_LOCKED, sqlite.SQLITE_PROTOCOL, sqlite.SQLITE_READONLY: // the last, while the host rebuilds the WAL's index
		c.err = errLocked
	case sqlite.SQLITE_CORRUPT, sqlite.SQLITE_NOTADB:
		c.err = errors.New("the store is damaged or cut short")
	case sqlite.SQLITE_ERROR:
		c.err = fmt.Errorf("the store has a layout that is not known: %s", libc.GoString(sqlite.Xsqlite3_errmsg(c.tls, c.handle)))
	default:
		c.err = fmt.Errorf("the store cannot be read: %s", libc.GoString(sqlite.Xsqlite3_errstr(c.tls, code)))
	}
}

func (c *Conn) exec(query string) { c.Text(query) }

// Rows ranges over a query's rows. Each argument is a string or an int64. A query
// must not be run again within its own loop.
func (c *Conn) Rows(query string, args ...any) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		statement := c.prepare(query, args)
		defer sqlite.Xsqlite3_reset(c.tls, statement)
		for c.err == nil {
			if code := sqlite.Xsqlite3_step(c.tls, statement); code != sqlite.SQLITE_ROW {
				c.check(code)
				return
			} else if !yield(Row{c.tls, statement}) {
				return
			}
		}
	}
}

func (c *Conn) prepare(query string, args []any) uintptr {
	statement := c.statements[query]
	if statement == 0 && c.err == nil {
		statement = c.create(query, func(text, out uintptr) int32 { return sqlite.Xsqlite3_prepare_v2(c.tls, c.handle, text, -1, out, 0) })
		c.statements[query] = statement
	}
	for i := 0; i < len(args) && c.err == nil; i++ {
		switch arg := args[i].(type) {
		case int64:
			c.check(sqlite.Xsqlite3_bind_int64(c.tls, statement, int32(i+1), arg))
		case string:
			const copyIt = ^uintptr(0) // SQLITE_TRANSIENT
			text := c.tls.Alloc(len(arg) + 1)
			copy(libc.GoBytes(text, len(arg)), arg)
			c.check(sqlite.Xsqlite3_bind_text(c.tls, statement, int32(i+1), text, int32(len(arg)), copyIt))
			c.tls.Free(len(arg) + 1)
		}
	}
	return statement
}

// Text is the first column of a query's first row, or "" if it has none.
func (c *Conn) Text(query string, args ...any) string {
	for row := range c.Rows(query, args...) {
		return row.Text(0)
	}
	return ""
}

// Has reports whether there is such a table, with such a column.
func (c *Conn) Has(table, column string) bool {
	return c.Text("SELECT name FROM pragma_table_info(?) WHERE name = ?", table, column) != ""
}

// A Row is valid until the next. NULL reads as zero.
type Row struct {
	tls       *libc.TLS
	statement uintptr
}

// Int reads a column as a number.
func (r Row) Int(column int32) int64 { return sqlite.Xsqlite3_column_int64(r.tls, r.statement, column) }

// Text reads a column as text.
func (r Row) Text(column int32) string {
	start := sqlite.Xsqlite3_column_blob(r.tls, r.statement, column)
	if start == 0 {
		return ""
	}
	return string(libc.GoBytes(start, int(sqlite.Xsqlite3_column_bytes(r.tls, r.statement, column))))
}
