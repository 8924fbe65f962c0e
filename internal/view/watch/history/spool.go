package history

import (
	"os"
	"slices"
)

const (
	pageSize    = 64 << 10
	pagesInRAM  = 64 // 4 MiB
	pagesCached = 16
)

// A spool is bytes that are only added to. The latest stay in memory, and the
// rest go to a temporary file. If that cannot be written, all stay in memory.
type spool struct {
	pages   [][]byte // nil for the pages that are in the file
	written int      // how many pages are in the file
	size    int64

	file     *os.File
	isBroken bool
	cache    map[int][]byte
}

// add appends data, and returns its offset.
func add[T string | []byte](s *spool, data T) int64 {
	at := s.size
	for s.size += int64(len(data)); len(data) > 0; {
		if len(s.pages) == 0 || len(s.pages[len(s.pages)-1]) == pageSize {
			s.pages = append(s.pages, s.emptyPage())
		}
		last := &s.pages[len(s.pages)-1]
		n := min(len(data), pageSize-len(*last))
		*last, data = append(*last, data[:n]...), data[n:]
	}
	return at
}

// emptyPage is a new page, or the oldest one once it has been written out.
func (s *spool) emptyPage() []byte {
	if len(s.pages)-s.written >= pagesInRAM && !s.isBroken {
		oldest := s.pages[s.written]
		s.isBroken = s.write(oldest) != nil
		if !s.isBroken {
			s.pages[s.written] = nil
			s.written++
			return oldest[:0]
		}
	}
	return make([]byte, 0, pageSize)
}

func (s *spool) write(page []byte) (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "agenthue-"); err != nil {
			return err
		}
		// A run can hold secrets, so not even a crash may leave it behind. Windows
		// refuses to remove a file that is open.
		_ = os.Remove(s.file.Name())
	}
	_, err = s.file.Write(page)
	return err
}

// read appends up to length bytes from an offset to out.
func (s *spool) read(out []byte, at int64, length int) ([]byte, error) {
	out = slices.Grow(out, length)
	for end := min(at+int64(length), s.size); at < end; {
		page, err := s.page(int(at / pageSize))
		if err != nil {
			return out, err
		}
		part := page[at%pageSize:]
		part = part[:min(int64(len(part)), end-at)]
		out, at = append(out, part...), at+int64(len(part))
	}
	return out, nil
}

func (s *spool) page(number int) ([]byte, error) {
	if number >= s.written {
		return s.pages[number], nil
	} else if page := s.cache[number]; page != nil {
		return page, nil
	}
	if s.cache == nil || len(s.cache) >= pagesCached {
		s.cache = map[int][]byte{}
	}
	page := make([]byte, pageSize)
	if _, err := s.file.ReadAt(page, int64(number)*pageSize); err != nil {
		return nil, err
	}
	s.cache[number] = page
	return page, nil
}

func (s *spool) close() {
	s.isBroken = true
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}

// A list grows in chunks, so that millions of items are never copied at once.
type list[T any] struct{ chunks [][]T }

const chunkSize = 16 << 10

func (l *list[T]) length() int {
	if len(l.chunks) == 0 {
		return 0
	}
	return (len(l.chunks)-1)*chunkSize + len(l.chunks[len(l.chunks)-1])
}

func (l *list[T]) at(i int) *T { return &l.chunks[i/chunkSize][i%chunkSize] }

func (l *list[T]) add(item T) {
	if len(l.chunks) == 0 {
		l.chunks = append(l.chunks, nil)
	} else if len(l.chunks[len(l.chunks)-1]) == chunkSize {
		l.chunks = append(l.chunks, make([]T, 0, chunkSize))
	}
	last := &l.chunks[len(l.chunks)-1]
	*last = append(*last, item)
}
