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

// Where each of an entry's numbers is stored. Trailing zeros are left out.
const (
	flagsAt = iota
	kindAt
	agentAt
	secondsAt
	nanosecondsAt
	textLengthAt
	failureLengthAt
	toAt
	statusAt
	toolAt
	tookAt
	inputStoreAt
	inputOffsetAt
	inputPartAt
	outputStoreAt
	outputOffsetAt
	outputPartAt
	allNumbers
)

func flag(bit int64, isSet bool) int64 {
	if isSet {
		return bit
	}
	return 0
}

// write stores a byte that says where the texts begin, the numbers, and the two texts.
func (h *History) write(e *Entry) int64 {
	all := [allNumbers]int64{
		flagsAt:         flag(isTimed, e.IsTimed) | flag(isLogLine, e.IsLogLine) | flag(isUnderBadge, e.IsUnderBadge),
		kindAt:          h.word(string(e.Kind)),
		agentAt:         h.word(e.Agent),
		secondsAt:       e.At.Unix(),
		nanosecondsAt:   int64(e.At.Nanosecond()),
		textLengthAt:    int64(len(e.Text)),
		failureLengthAt: int64(len(e.Failure)),
		toAt:            h.word(e.To),
		statusAt:        h.word(string(e.Status)),
		toolAt:          h.word(e.Tool),
		tookAt:          int64(e.Took),
		inputStoreAt:    int64(e.Input.store),
		inputOffsetAt:   e.Input.at,
		inputPartAt:     e.Input.part,
		outputStoreAt:   int64(e.Output.store),
		outputOffsetAt:  e.Output.at,
		outputPartAt:    e.Output.part,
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
	texts, err := h.text(at+int64(h.buffer[0]), n[textLengthAt]+n[failureLengthAt])
	if err != nil {
		return e, err
	}
	word := func(i int) string { return h.words.value(int(n[i])) }
	return Entry{
		IsTimed: n[flagsAt]&isTimed != 0, IsLogLine: n[flagsAt]&isLogLine != 0, IsUnderBadge: n[flagsAt]&isUnderBadge != 0,
		Kind: run.Kind(word(kindAt)), Agent: word(agentAt), At: time.Unix(n[secondsAt], n[nanosecondsAt]),
		Text: texts[:n[textLengthAt]], Failure: texts[n[textLengthAt]:],
		To: word(toAt), Status: run.Status(word(statusAt)), Tool: word(toolAt), Took: time.Duration(n[tookAt]),
		Input:  Body{int(n[inputStoreAt]), n[inputOffsetAt], n[inputPartAt]},
		Output: Body{int(n[outputStoreAt]), n[outputOffsetAt], n[outputPartAt]},
	}, nil
}

func (h *History) text(at, length int64) (string, error) {
	var small [256]byte
	data, err := h.spool.read(small[:0], at, int(length))
	return string(data), err
}
