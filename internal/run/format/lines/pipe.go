package lines

import (
	"io"
	"os"
	"strings"
	"time"
)

// NewPipeReader is NewReader for an input whose reads may block.
func NewPipeReader(from io.Reader) *Reader { return NewReader(&pipe{from: from}) }

// FillBy is Fill, but a pipe gives os.ErrDeadlineExceeded at the deadline, unless
// that is zero. Nothing is lost by that.
func (r *Reader) FillBy(deadline time.Time) error {
	if p, ok := r.from.(*pipe); ok {
		p.deadline = deadline
		defer func() { p.deadline = time.Time{} }()
	}
	return r.Fill(BlockSize)
}

// Take takes the first length bytes of the buffered lines, which must end a line.
func (r *Reader) Take(length int) string {
	taken := r.block.Text[:length]
	r.number += strings.Count(taken, "\n")
	r.block.Text, r.block.Offset, r.block.Number = r.block.Text[length:], r.block.Offset+int64(length), r.number
	return taken
}

// A pipe gives deadlines to any reader. Standard input has none of its own.
type pipe struct {
	from     io.Reader
	deadline time.Time

	pending chan struct{} // closed when the read in the background has ended
	buffer  []byte
	unread  []byte
	err     error
}

func (p *pipe) Read(into []byte) (int, error) {
	if p.pending == nil && len(p.unread) == 0 && p.err == nil {
		if p.deadline.IsZero() {
			return p.from.Read(into)
		}
		p.startRead()
	}
	if err := p.awaitRead(); err != nil {
		return 0, err
	}
	n := copy(into, p.unread)
	p.unread = p.unread[n:]
	if n > 0 {
		return n, nil
	}
	return 0, p.err
}

func (p *pipe) startRead() {
	if p.buffer == nil {
		p.buffer = make([]byte, BlockSize)
	}
	done := make(chan struct{})
	p.pending = done
	go func() {
		defer close(done)
		n, err := p.from.Read(p.buffer)
		p.unread, p.err = p.buffer[:n], err
	}()
}

func (p *pipe) awaitRead() error {
	if p.pending == nil {
		return nil
	}
	var timeout <-chan time.Time
	if !p.deadline.IsZero() {
		left := time.Until(p.deadline)
		if left <= 0 {
			return os.ErrDeadlineExceeded
		}
		timeout = time.After(left)
	}
	select {
	case <-p.pending:
		p.pending = nil
		return nil
	case <-timeout:
		return os.ErrDeadlineExceeded
	}
}
