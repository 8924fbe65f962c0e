package history

import (
	"encoding/binary"
	"time"

	"github.com/agenthue/agenthue/internal/run"
)

// Entry is one thing in the feed. A call and its result are one entry.
type Entry struct {
	Kind      run.Kind
	Agent, To string
	Status    run.Status // of an end, or of a call that has returned
	Tool      string
	Text      string
	Failure   string // how a failed call's result begins

	At      time.Time     // its place on the timeline
	IsTimed bool          // At is a real time, and not a count of steps
	Took    time.Duration // how long the call or the ended task took; 0 if unknown

	IsLogLine bool

	// IsUnderBadge says that the entries before it, back to a message, are all its agent's.
	IsUnderBadge bool

	Input, Output Body
}

// Body is where a call's input or output can be read: in the run, or else in the spool.
type Body struct {
	store int // the BodyReader's number, from 1; inSpool; or 0 for no body
	at    int64
	part  int64 // in the spool, its length
}

const inSpool = -1

// Exists reports whether there is a body to read.
func (b Body) Exists() bool { return b.store != 0 }

// A table numbers the values that many entries repeat. The zero value is number 0.
type table[T comparable] struct {
	values  []T
	numbers map[T]int
}

func (t *table[T]) number(value T, keep func(T) T) int {
	var zero T
	number, ok := t.numbers[value]
	if !ok && value != zero {
		if t.numbers == nil {
			t.numbers = map[T]int{}
		}
		t.values = append(t.values, keep(value))
		number = len(t.values)
		t.numbers[t.values[number-1]] = number
	}
	return number
}

func (t *table[T]) value(number int) (value T) {
	if number > 0 {
		return t.values[number-1]
	}
	return value
}

// The flags among an entry's numbers.
const (
	isTimed = 1 << iota
	isLogLine
	isUnderBadge
)

// allNumbers is how many numbers an entry has. Trailing zeros are not stored.
const allNumbers = 17

func flag(bit int64, isSet bool) int64 {
	if isSet {
		return bit
	}
	return 0
}

// write stores a byte that says where the texts begin, the numbers, and the two texts.
func (h *History) write(e *Entry) int64 {
	all := [allNumbers]int64{
		flag(isTimed, e.IsTimed) | flag(isLogLine, e.IsLogLine) | flag(isUnderBadge, e.IsUnderBadge),
		h.word(string(e.Kind)), h.word(e.Agent), e.At.Unix(), int64(e.At.Nanosecond()), int64(len(e.Text)), int64(len(e.Failure)),
		h.word(e.To), h.word(string(e.Status)), h.word(e.Tool), int64(e.Took),
		int64(e.Input.store), e.Input.at, e.Input.part, int64(e.Output.store), e.Output.at, e.Output.part,
	}
	numbers := all[:]
	for len(numbers) > 0 && numbers[len(numbers)-1] == 0 {
		numbers = numbers[:len(numbers)-1]
	}
	h.buffer = append(h.buffer[:0], 0)
	for _, number := range numbers {
		h.buffer = binary.AppendVarint(h.buffer, number)
	}
	h.buffer[0] = byte(len(h.buffer))
	at := add(&h.spool, h.buffer)
	add(&h.spool, e.Text)
	add(&h.spool, e.Failure)
	return at
}

func (h *History) read(at int64) (e Entry, err error) {
	const longestHead = 1 + allNumbers*binary.MaxVarintLen64
	if h.buffer, err = h.spool.read(h.buffer[:0], at, longestHead); err != nil {
		return e, err
	}
	var n [allNumbers]int64
	for i, rest := 0, h.buffer[1:h.buffer[0]]; len(rest) > 0; i++ {
		var size int
		n[i], size = binary.Varint(rest)
		rest = rest[size:]
	}
	texts, err := h.text(at+int64(h.buffer[0]), n[5]+n[6])
	if err != nil {
		return e, err
	}
	word := func(i int) string { return h.words.value(int(n[i])) }
	return Entry{
		IsTimed: n[0]&isTimed != 0, IsLogLine: n[0]&isLogLine != 0, IsUnderBadge: n[0]&isUnderBadge != 0,
		Kind: run.Kind(word(1)), Agent: word(2), At: time.Unix(n[3], n[4]), Text: texts[:n[5]], Failure: texts[n[5]:],
		To: word(7), Status: run.Status(word(8)), Tool: word(9), Took: time.Duration(n[10]),
		Input: Body{int(n[11]), n[12], n[13]}, Output: Body{int(n[14]), n[15], n[16]},
	}, nil
}

func (h *History) text(at, length int64) (string, error) {
	var small [256]byte
	data, err := h.spool.read(small[:0], at, int(length))
	return string(data), err
}
