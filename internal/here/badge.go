package here

import (
	"strconv"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/here/tmux"
)

// Identity returns a folder's colours and label in a slot, under the theme and
// profile of a team that holds nothing else. Draw it with [Badge].
func Identity(folder Folder, slot int, team *agenthue.Team) agenthue.Identity {
	for earlier := range slot {
		team.Join(strconv.Itoa(earlier))
	}
	return team.Join(strconv.Itoa(slot)).Relabel(folder.Label())
}

// Badge draws a folder as its [Sign] on its colour, and then its name in plain text.
// An agent's name stands on its colour, so the two differ even where the colours do not.
func Badge(id agenthue.Identity) string { return id.Highlight(" "+Sign(id)+" ") + " " + id.Label() }

// Sign is a house, followed by the folder's mark where colours are too few to tell folders apart.
func Sign(id agenthue.Identity) string {
	if id.BadgeLabel() != id.Label() {
		return "⌂" + id.Mark()
	}
	return "⌂"
}

// TmuxBadge is [Badge] in tmux's styles. The name keeps the style of the bar around it.
func TmuxBadge(id agenthue.Identity) string {
	return tmux.Highlight(id.Swatch(), " "+Sign(id)+" ") + " " + tmux.Escape(id.Label())
}
