package project

import "os"

// ProcessNamespace names the set of process ids that this process can see, such as
// "pid:[4026531836]". A container has its own. It is "" on systems other than Linux.
func ProcessNamespace() string {
	name, _ := os.Readlink("/proc/self/ns/pid")
	return name
}

// IsOtherNamespace reports whether a process id that was recorded with this
// [ProcessNamespace] means nothing here.
func IsOtherNamespace(name string) bool { return name != "" && name != ProcessNamespace() }
