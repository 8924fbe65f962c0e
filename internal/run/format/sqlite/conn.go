package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"iter"
	"strings"
	"time"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// A Conn is a connection in a read transaction. It keeps its first error, after
// which queries have no rows.
//
// Its queries take no context: they are brief, and the driver starts a goroutine
// for each query that could be cancelled.
type Conn struct {
	pool       *sql.DB
	conn       *sql.Conn
	statements map[string]*sql.Stmt
	err        error
}

var errLocked = errors.New("the store is locked by another program: try again when that has finished")

func connect(uri string, isExclusive bool) *Conn {
	c := &Conn{statements: map[string]*sql.Stmt{}}
	c.check(c.open(uri))
	if isExclusive {
		c.exec("PRAGMA locking_mode = EXCLUSIVE")
	}
	c.exec("PRAGMA temp_store = MEMORY")
	c.exec("PRAGMA cache_size = 128") // most pages are read once
	// The driver's allocator unmaps a size class's memory whenever that empties, which
	// would be after each large row. A statement of each size keeps it mapped.
	for size := 1 << 10; size <= 1<<16; size *= 2 {
		c.prepare("SELECT 1" + strings.Repeat(" ", size*3/4))
	}
	return c
}

func (c *Conn) open(uri string) (err error) {
	if c.pool, err = sql.Open("sqlite", uri); err != nil {
		return err
	}
	if c.conn, err = c.pool.Conn(context.Background()); err != nil {
		return err
	}
	return c.conn.Raw(func(driverConn any) error {
		// Closing would otherwise delete a WAL that holds no whole transaction.
		_, err := driverConn.(sqlite.FileControl).FileControlPersistWAL("main", 1)
		return err
	})
}

// close ignores errors, since nothing was written.
func (c *Conn) close() {
	for _, statement := range c.statements {
		_ = statement.Close()
	}
	if c.conn != nil {
		_ = c.conn.Close()
	}
	if c.pool != nil {
		_ = c.pool.Close()
	}
}

// check keeps an error if it is the first, and reports whether there has been none.
func (c *Conn) check(err error) bool {
	if c.err == nil && err != nil {
		c.err = explain(err)
	}
	return c.err == nil
}

// explain words SQLite's error for the person who owns the store.
func explain(err error) error {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		const primary = 0xff // an extended code has the primary one in its low byte
		switch failure.Code() & primary {
		case codes.SQLITE_BUSY, codes.SQLITE_LOCKED, codes.SQLITE_PROTOCOL,
			codes.SQLITE_READONLY: // while the host rebuilds the WAL's index
			return errLocked
		case codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB:
			return errors.New("the store is damaged or cut short")
		case codes.SQLITE_CANTOPEN: // which the driver words as "out of memory"
			return errors.New("the store cannot be opened: check that you may read it")
		case codes.SQLITE_ERROR:
			return fmt.Errorf("the store has a layout that is not known: %w", err)
		}
	}
	return fmt.Errorf("the store cannot be read: %w", err)
}

func (c *Conn) exec(query string) { c.Text(query) }

// Rows ranges over a query's rows. A query must not be run again within its own loop.
func (c *Conn) Rows(query string, args ...any) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		statement := c.prepare(query)
		if statement == nil {
			return
		}
		rows, err := statement.QueryContext(context.Background(), args...)
		if !c.check(err) {
			return
		}
		defer rows.Close()
		columns, _ := rows.Columns() // it fails only once the rows are closed
		row, targets := make(Row, len(columns)), make([]any, len(columns))
		for i := range row {
			targets[i] = &row[i]
		}
		for rows.Next() {
			if !c.check(rows.Scan(targets...)) || !yield(row) {
				return
			}
		}
		c.check(rows.Err())
	}
}

// prepare returns nil after any error.
func (c *Conn) prepare(query string) *sql.Stmt {
	if c.err != nil {
		return nil
	}
	if c.statements[query] == nil {
		statement, err := c.conn.PrepareContext(context.Background(), query)
		if !c.check(err) {
			return nil
		}
		c.statements[query] = statement
	}
	return c.statements[query]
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

// A Row is valid until the next. SQLite lets any column hold any type, so its
// methods never fail: NULL reads as zero.
type Row []any

// Int reads a column as a number.
func (r Row) Int(column int) int64 {
	switch value := r[column].(type) {
	case int64:
		return value
	case float64:
		return int64(value)
	}
	return 0
}

// Text reads a column as text.
func (r Row) Text(column int) string {
	switch value := r[column].(type) {
	case nil:
		return ""
	case string:
		return value
	case []byte:
		return string(value)
	case time.Time: // the driver parses a column that is declared as a date
		return value.Format(time.RFC3339Nano)
	default:
		return fmt.Sprint(value)
	}
}
