package policy

import (
	"maps"
	"sync"
	"time"

	"github.com/agenthue/agenthue/internal/project"
)

// A ColorCache saves repeating [ProjectColors] for runs of one folder. It is safe for
// concurrent use, and its zero value is empty.
type ColorCache struct {
	mu       sync.Mutex
	byFolder map[string]cachedColors
}

type cachedColors struct {
	find func() (*Colors, error)
	at   time.Time
}

// ProjectColors gives a result at most ten seconds old, so that a long watch sees an edited fleet.
func (c *ColorCache) ProjectColors(folder string, env project.Env) (*Colors, error) {
	const freshFor = 10 * time.Second
	c.mu.Lock()
	maps.DeleteFunc(c.byFolder, func(_ string, cached cachedColors) bool { return time.Since(cached.at) > freshFor })
	cached, found := c.byFolder[folder]
	if !found {
		cached = cachedColors{sync.OnceValues(func() (*Colors, error) { return ProjectColors(folder, env) }), time.Now()}
		if c.byFolder == nil {
			c.byFolder = map[string]cachedColors{}
		}
		c.byFolder[folder] = cached
	}
	c.mu.Unlock()
	return cached.find()
}
