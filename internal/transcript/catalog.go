package transcript

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/yamlfile"
)

// A childFile holds a sub-agent's lines.
type childFile struct {
	path, id       string
	taken, hasMeta bool
	ahead          *prefetched
	began          time.Time // on the run's clock
	appeared       time.Time // on ours, if it was new while the run was being followed

	// From its meta file and first line, to link it to a call.
	callID, name, agentType, description, model, color, prompt string
}

// A catalog finds the files that belong to a lead's. A nil one has none.
type catalog struct {
	lead, sessionID string
	format          format
	parse           func(string) *record
	named           map[string]bool // agents that the lead's file names, by key
	teammates       map[string]bool // as name@team
	isLive          bool            // the run is being followed

	seen     map[string]bool // by path, whether ours or not
	byKey    map[string][]*childFile
	unnamed  []*childFile
	arrivals []*childFile // in the order found
	folders  []string     // where more may appear
}

// pi's session files give only the start of an agent's id.
func (c *catalog) key(id string) string {
	if c.format == piSession {
		return id[:min(len(id), 8)]
	}
	return id
}

func (c *catalog) has(id string) bool { return c != nil && len(c.byKey[c.key(id)]) > 0 }

func (c *catalog) describe(id string) *childFile {
	if !c.has(id) {
		return &childFile{}
	}
	file := c.byKey[c.key(id)][0]
	file.readMeta()
	return file
}

func (c *catalog) bestFor(started *call) (best *childFile) {
	if c == nil {
		return nil
	}
	c.unnamed = slices.DeleteFunc(c.unnamed, func(f *childFile) bool { return f.taken })
	surest := 0
	for _, file := range c.unnamed {
		if fit := file.fit(started); fit > surest {
			best, surest = file, fit
		}
	}
	return best
}

func (c *catalog) scan() {
	c.folders = c.folders[:0]
	dir := filepath.Dir(c.lead)
	if c.format == piSession {
		for _, tasks := range subfolders(filepath.Join(os.TempDir(), "pi-subagents-"+strconv.Itoa(os.Getuid())), c.sessionID, "tasks") {
			c.scanFolder(tasks, "", ".output", c.add)
		}
		c.scanFolder(dir, "", ".jsonl", c.considerPiSession)
		return
	}
	session := strings.TrimSuffix(filepath.Base(c.lead), filepath.Ext(c.lead))
	homes := []string{filepath.Join(dir, session, "subagents")}
	if projects := filepath.Dir(dir); filepath.Base(projects) == "projects" {
		homes = append(homes, subfolders(projects, session, "subagents")...) // after a move into a worktree
	}
	c.folders = append(c.folders, filepath.Join(dir, session))
	for _, home := range homes {
		for _, folder := range append([]string{home}, subfolders(filepath.Join(home, "workflows"))...) {
			c.scanFolder(folder, "agent-", ".jsonl", c.add)
		}
	}
	c.scanFolder(dir, "agent-", ".jsonl", c.considerFlat)
	if len(c.teammates) > 0 {
		c.scanFolder(dir, "", ".jsonl", c.considerTeammate)
	}
}

// subfolders lists parent/*/rest…, where those exist.
func subfolders(parent string, rest ...string) (found []string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		path := filepath.Join(append([]string{parent, entry.Name()}, rest...)...)
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			found = append(found, path)
		}
	}
	return found
}

func (c *catalog) scanFolder(folder, prefix, suffix string, consider func(*childFile)) {
	c.folders = append(c.folders, folder)
	entries, _ := os.ReadDir(folder)
	for i, entry := range entries {
		id, isOurs := strings.CutSuffix(entry.Name(), suffix)
		if !isOurs || !strings.HasPrefix(id, prefix) || entry.Type()&^os.ModeSymlink != 0 {
			continue
		}
		if path := filepath.Join(folder, entry.Name()); !c.seen[path] && path != c.lead {
			_, hasMeta := slices.BinarySearchFunc(entries[i:], id+".meta.json", func(e os.DirEntry, name string) int { return cmp.Compare(e.Name(), name) })
			consider(&childFile{path: path, id: id[len(prefix):], hasMeta: hasMeta})
		}
	}
}

func (c *catalog) add(file *childFile) {
	key := c.key(file.id)
	if c.format == piSession && c.has(file.id) {
		c.seen[file.path] = true // the other copy of the same lines
		return
	}
	if !c.named[key] {
		opening := head(file.path, 5)
		if len(opening) == 0 {
			return // still empty: it can be linked once it has a line
		}
		for _, line := range slices.Backward(opening) {
			r := c.parse(line)
			if file.began = r.at; r.role == "user" && len(r.texts) > 0 {
				file.prompt = strings.Clone(strings.Join(r.texts, "\n"))
			}
		}
		if c.isLive && isFresh(file.path) {
			file.appeared, file.hasMeta = time.Now(), true // its meta file may yet come
		}
		file.readMeta()
		c.unnamed = append(c.unnamed, file)
	}
	c.seen[file.path], c.byKey[key], c.arrivals = true, append(c.byKey[key], file), append(c.arrivals, file)
}

func isFresh(path string) bool {
	info, err := os.Stat(path)
	return err == nil && time.Since(info.ModTime()) < linkPatience
}

// addIf decides on a file's first lines, once it has some.
func (c *catalog) addIf(file *childFile, lines int, belongs func(opening []string) bool) {
	if opening := head(file.path, lines); len(opening) > 0 && belongs(opening) {
		c.add(file)
	} else if len(opening) == lines {
		c.seen[file.path] = true
	}
}

func (c *catalog) considerFlat(file *childFile) {
	c.addIf(file, 1, func(opening []string) bool { return gjson.Get(opening[0], "sessionId").Str == c.sessionID })
}

// A teammate in its own process has a session of its own, which names its team.
func (c *catalog) considerTeammate(file *childFile) {
	name, team := "", ""
	c.addIf(file, 1, func(opening []string) bool {
		name, team = gjson.Get(opening[0], "agentName").Str, gjson.Get(opening[0], "teamName").Str
		file.id, file.name = name+"@"+team, keep(name)
		return c.teammates[file.id]
	})
	if name != "" && team != "" && !c.teammates[file.id] {
		delete(c.seen, file.path) // the lead may yet claim it
	}
}

func (c *catalog) considerPiSession(file *childFile) {
	c.addIf(file, 6, func(opening []string) bool {
		// Forks have a parent too, but no name of the form type#id.
		return filepath.Base(gjson.Get(opening[0], "parentSession").Str) == filepath.Base(c.lead) &&
			slices.ContainsFunc(opening, func(line string) (isChild bool) {
				file.agentType, file.id, isChild = strings.Cut(keep(gjson.Get(line, "name").Str), "#")
				return isChild
			})
	})
}

func (f *childFile) readMeta() {
	if !f.hasMeta {
		return
	}
	data, err := yamlfile.Read(strings.TrimSuffix(f.path, ".jsonl")+".meta.json", nil)
	if err != nil {
		return // it is optional
	}
	for key, field := range map[string]*string{
		"toolUseId": &f.callID, "name": &f.name, "agentType": &f.agentType,
		"description": &f.description, "model": &f.model, "color": &f.color,
	} {
		*field = cmp.Or(*field, keep(gjson.Get(strings.TrimPrefix(string(data), "\ufeff"), key).Str))
	}
}

// head is up to n of a file's first whole lines.
func head(path string, n int) (opening []string) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	lines := lineReader{from: file, final: true}
	for len(opening) < n {
		line, err := lines.nextObject(isJSON, func(int, string) {})
		if err != nil {
			break
		}
		opening = append(opening, line)
	}
	return opening
}
