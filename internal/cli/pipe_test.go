package cli

import (
	"io/fs"
	"os"
	"testing"
	"time"
)

func TestClosedPipeIsNoticed(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	unread := make(chan struct{})
	go onceUnread(writer, func() { close(unread) })
	_, err = writer.WriteString("read")
	select {
	case <-unread:
		t.Fatal("noticed while it was open: ", err)
	default:
	}
	_ = reader.Close()
	select {
	case <-unread:
	case <-time.After(30 * time.Second):
		t.Error("never noticed")
	}
	if _, err := writer.WriteString("unread"); !isClosedPipe(err) || isClosedPipe(fs.ErrPermission) {
		t.Errorf("a write gave %v", err)
	}
}
