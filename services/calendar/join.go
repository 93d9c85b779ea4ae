package calendar

import (
	"strings"

	"kairos/shared/text/lazy"
)

// meetingLink matches a link that joins a call. Each host is followed by its path, so that no
// other site passes by having one in its name.
var meetingLink = lazy.Regexp(`(?i)\bhttps://(?:` +
	`(?:[\w-]+\.)*(?:zoom\.us|zoomgov\.com)/(?:j|my|w|s|wc)/|meet\.google\.com/|teams\.(?:microsoft|live)\.com/(?:l/meetup-join|meet)/|` +
	`(?:[\w-]+\.)+webex\.com/(?:meet/|join/|[\w-]+/j\.php)|facetime\.apple\.com/join|whereby\.com/|meet\.jit\.si/|` +
	`(?:meet\.goto\.com|global\.gotomeeting\.com/join|gotomeet\.me|chime\.aws|app\.slack\.com/huddle|join\.skype\.com)/` +
	`)[^\s<>"']+`)

// joinURL is the first such link in the event's address, place or notes.
func (e event) joinURL() string {
	for _, text := range []string{e.URL, e.Place.Title, e.Notes} {
		if link := meetingLink().FindString(text); link != "" {
			return strings.TrimRight(link, ".,;:!?)]")
		}
	}
	return ""
}
