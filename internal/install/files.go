package install

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

// WriteFile plans a file that is ours alone. One that somebody else wrote or edited is set aside first.
// A script or YAML file ends in a comment with its checksum, which shows it to be ours without the record.
func (p *Plan) WriteFile(name string, content []byte) error {
	before, err := p.Read(name)
	if err != nil {
		return err
	}
	content = withChecksum(name, content)
	if before != nil && !bytes.Equal(before, content) && !p.isOurs(name, before) {
		aside := name + ".orig"
		for n := 2; p.Exists(aside) && !p.holds(aside, before); n++ {
			aside = fmt.Sprint(name, "-", n, ".orig")
		}
		if !p.Exists(aside) {
			p.change(aside, nil, before)
		}
		p.remark("Your version of %s is kept beside it, as %s.", name, path.Base(aside))
	}
	p.change(name, before, content)
	p.new.Files[name] = digest(content)
	return nil
}

func (p *Plan) holds(name string, content []byte) bool {
	data, _ := p.Read(name)
	return bytes.Equal(data, content)
}

// Files returns the content of each file under a folder of fsys, by its path below that folder.
// It is for embedded files, which cannot fail to be read.
func Files(fsys fs.FS, folder string) map[string][]byte {
	all := map[string][]byte{}
	_ = fs.WalkDir(fsys, folder, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			all[strings.TrimPrefix(name, folder+"/")], _ = fs.ReadFile(fsys, name)
		}
		return err
	})
	return all
}

// Claim names files that [Plan.WriteFile] may have written. Each is ours, even with no record, if its checksum holds.
func (p *Plan) Claim(names ...string) {
	for _, name := range names {
		p.ClaimIf(name, func([]byte) bool { return false })
	}
}

// ClaimIf is [Plan.Claim] for a file that has no checksum, such as JSON. Where the record does not list it, isOurs decides.
func (p *Plan) ClaimIf(name string, isOurs func(content []byte) bool) { p.claims[name] = isOurs }

// isOurs reports whether a file is as some install wrote it.
func (p *Plan) isOurs(name string, content []byte) bool {
	// Git may have changed the line ends of a shared file. An empty file is left by a write that was cut short.
	content = bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
	if len(content) == 0 {
		return true
	}
	if at := bytes.LastIndex(content, []byte("\n"+checksumPrefix(name))); at >= 0 && checksumPrefix(name) != "" {
		return bytes.Equal(content, withChecksum(name, content[:at+1]))
	}
	if digests := p.recordedDigests(name); digests != nil {
		return slices.Contains(digests, digest(content))
	}
	return p.claims[name] != nil && p.claims[name](content)
}

func (p *Plan) recordedDigests(name string) (digests []string) {
	for _, r := range p.old.history() {
		if d, isListed := r.Files[name]; isListed {
			digests = append(digests, d)
		}
	}
	return digests
}

func digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// checksumPrefix begins the last line of a file, or is "" if the file's syntax has no comments.
func checksumPrefix(name string) string {
	switch path.Ext(name) {
	case ".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx":
		return "// agenthue checksum: "
	case ".yaml":
		return "# agenthue checksum: "
	}
	return ""
}

func withChecksum(name string, content []byte) []byte {
	content = bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
	if checksumPrefix(name) == "" {
		return content
	}
	content = append(bytes.TrimSuffix(content, []byte("\n")), '\n')
	return fmt.Appendf(content, "%s%.16s\n", checksumPrefix(name), digest(content))
}

// removeLeftoverFiles plans to remove the files that an earlier install wrote and this one does not.
func (p *Plan) removeLeftoverFiles() error {
	names := slices.Collect(maps.Keys(p.claims))
	for _, r := range p.old.history() {
		names = slices.AppendSeq(names, maps.Keys(r.Files))
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if _, isKept := p.new.Files[name]; isKept {
			continue
		}
		switch before, err := p.Read(name); {
		case err != nil:
			return err
		case before == nil:
		case p.isOurs(name, before):
			p.remove(name, before)
		case p.recordedDigests(name) != nil || p.IsUninstall && bytes.Contains(before, []byte("agenthue")):
			p.remark("%s stays, as you have changed it.", name)
		}
	}
	return nil
}

// remove plans to remove a file of ours, and the folders with our name that it leaves empty.
func (p *Plan) remove(name string, before []byte) {
	if p.isStillNamed(name) {
		p.remark("%s stays while your settings name it.", name)
		return
	}
	p.change(name, before, nil)
	for dir := path.Dir(name); strings.Contains(dir, "agenthue"); dir = path.Dir(dir) {
		p.removeIfEmpty(dir)
	}
}
