package lines

import (
	"bytes"
	"io"
	"os"
	"slices"

	"github.com/agenthue/agenthue/internal/fileio"
)

// followed is what a Reader needs to keep up with a file that is rotated.
type followed struct {
	path   string
	file   *os.File
	info   os.FileInfo // as it was opened, for os.SameFile
	isCopy bool        // file is a copy that rotation made, so it will not grow

	// The first and the last bytes read, by which a copy of the file is known.
	head, tail []byte

	queue   []place // what to read after this file, in order
	renamed []place // files left behind, which a writer may still have open

	listed, listedBefore []rotatedFile // the rotated files seen at the last two checks
}

// A place is an open file, and the offset to read it from.
type place struct {
	file   *os.File
	info   os.FileInfo
	offset int64
	isCopy bool
}

const (
	sampleSize = 4 << 10

	// An open file keeps its room on the disk, so few are watched for late lines.
	maxRenamed = 3
)

// Follow reads a file that may grow, and goes on to the file that takes its
// place. Close closes whichever it has then.
func Follow(file *os.File) *Reader {
	info, _ := file.Stat() // Without it, the file is taken to have been replaced.
	f := &followed{path: file.Name(), file: file, info: info}
	closeAll(f.openNewlyRotated(nil))
	return &Reader{from: file, followed: f}
}

// Close closes a followed file.
func (r *Reader) Close() {
	if f := r.followed; f != nil {
		closeAll(slices.Concat(f.queue, f.renamed, []place{{file: f.file}}))
	}
}

func closeAll(places []place) {
	for _, p := range places {
		_ = p.file.Close()
	}
}

func (f *followed) remember(read []byte) {
	if f != nil && len(read) > 0 {
		f.head = append(f.head, read[:min(len(read), sampleSize-len(f.head))]...)
		f.tail = append(f.tail, read[max(0, len(read)-sampleSize):]...)
		f.tail = f.tail[max(0, len(f.tail)-sampleSize):]
	}
}

func readAt(file *os.File, offset int64, size int) []byte {
	found := make([]byte, size)
	n, _ := file.ReadAt(found, offset)
	return found[:n]
}

// goesOnIn reports whether a file has the bytes that were read last, at the same offset.
func (r *Reader) goesOnIn(file *os.File) bool {
	tail := r.followed.tail
	return bytes.Equal(readAt(file, r.offset-int64(len(tail)), len(tail)), tail)
}

// wasCopiedTo reports whether a file is a copy of the one being read. It may have been
// made before the last lines were written.
func (r *Reader) wasCopiedTo(file *os.File) bool {
	head := readAt(file, 0, len(r.followed.head))
	isShorter := len(readAt(file, r.offset-1, 1)) == 0
	return len(head) > 0 && bytes.HasPrefix(r.followed.head, head) && (isShorter || r.goesOnIn(file))
}

// checkRewritten handles a file that was cut short or written over. If it was
// copied first, as logrotate's copytruncate does, the copies have the lines that
// were missed. It reports whether that left lines to take.
func (r *Reader) checkRewritten() bool {
	f := r.followed
	if len(f.queue) > 0 || r.offset > 0 && r.goesOnIn(f.file) {
		return false
	} else if r.offset == 0 && !f.isAtPath() {
		return false
	}
	copies := f.openNewlyRotated(nil)
	if r.offset == 0 {
		// With nothing read, only a new copy shows that the file was filled and cut.
		// A copy of what it still has is no news.
		copies = slices.DeleteFunc(copies, func(c place) bool {
			head := readAt(c.file, 0, sampleSize)
			isCurrent := bytes.Equal(head, readAt(f.file, 0, len(head)))
			if isCurrent {
				_ = c.file.Close()
			}
			return isCurrent
		})
	}
	if at := slices.IndexFunc(copies, func(c place) bool { return r.wasCopiedTo(c.file) }); at >= 0 {
		closeAll(copies[:at])
		copies = copies[at:]
		copies[0].offset = r.offset
	}
	for i := range copies {
		copies[i].isCopy = true
	}
	f.queue = slices.Concat(copies, []place{{file: f.file, info: f.info}})
	return r.switchToNext()
}

func (f *followed) isAtPath() bool {
	now, err := os.Stat(f.path)
	return err == nil && os.SameFile(f.info, now)
}

// checkReplaced moves on from a file that has been read to its end, if it is a
// copy or has been renamed or removed. It reports whether there may be more to read.
func (r *Reader) checkReplaced() bool {
	f := r.followed
	if r.takeLateLines() {
		return true
	}
	if len(f.queue) == 0 && !f.isAtPath() {
		r.queueSuccessors()
	}
	if len(f.queue) == 0 {
		return false
	} else if len(readAt(f.file, r.offset, 1)) > 0 {
		return true // written since it was read
	}
	if f.isCopy || f.queue[0].offset > 0 {
		_ = f.file.Close()
	} else {
		f.renamed = append(f.renamed, place{file: f.file, info: f.info, offset: r.offset - int64(len(r.partial))})
		dropped := max(0, len(f.renamed)-maxRenamed)
		closeAll(f.renamed[:dropped])
		f.renamed = f.renamed[dropped:]
	}
	r.switchToNext()
	r.checkRewritten() // it may have been cut again while it was queued
	return true
}

// queueSuccessors finds the files that had the path after the one being read.
func (r *Reader) queueSuccessors() {
	f := r.followed
	// The path is opened first, so that a rotation just now hides no file.
	current, info, _ := fileio.OpenRegular(f.path)
	f.queue = f.openNewlyRotated(info)
	switch {
	case current == nil:
	case len(readAt(current, 0, 1)) == 0:
		_ = current.Close() // its writer may be in the middle of a line of the old file
	case len(f.queue) == 0 && !f.isListed() && r.goesOnIn(current):
		f.queue = []place{{file: current, info: info, offset: r.offset}} // saved anew, with more at its end
	default:
		f.queue = append(f.queue, place{file: current, info: info})
	}
}

// takeLateLines buffers the whole lines that were written to a file after it was
// left, and reports whether there were any.
func (r *Reader) takeLateLines() bool {
	for i := range r.followed.renamed {
		p := &r.followed.renamed[i]
		info, err := p.file.Stat()
		if err != nil || info.Size() <= p.offset {
			continue
		}
		late := Reader{from: io.NewSectionReader(p.file, p.offset, info.Size()-p.offset), offset: p.offset}
		_ = late.Fill(BlockSize)
		if late.block.Text != "" {
			r.block.Text += late.block.Text
			p.offset = late.offset - int64(len(late.partial))
			return true
		}
	}
	return false
}

// switchToNext reports whether it released the old file's unfinished last line.
func (r *Reader) switchToNext() (released bool) {
	f := r.followed
	next := f.queue[0]
	if next.offset == 0 {
		released = len(r.partial) > 0
		if released {
			r.partial, r.offset = append(r.partial, '\n'), r.offset+1
			r.release(len(r.partial))
		}
		f.head, f.tail, r.number = nil, nil, 0
	}
	_, _ = next.file.Seek(next.offset, io.SeekStart)
	r.from, r.offset = next.file, next.offset
	f.file, f.info, f.isCopy, f.queue = next.file, next.info, next.isCopy, f.queue[1:]
	return released
}
