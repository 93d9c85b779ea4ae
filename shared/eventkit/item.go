package eventkit

import (
	"bytes"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"kairos/shared/access"
	"kairos/shared/change"
	"kairos/shared/fault"
	"kairos/shared/plain"
	"kairos/shared/rawjson"
)

// Item holds the writable fields that events and reminders share, as the scripts exchange them.
type Item struct {
	CalendarID string  `json:"calendar_id"`
	Title      string  `json:"title"`
	Notes      string  `json:"notes,omitempty"`
	URL        string  `json:"url,omitempty"`
	Alarms     []Alarm `json:"alarms,omitempty"`
	Rules      Rules   `json:"rules,omitempty"`
}

// ItemFields are the names that Item.Differences can give.
var ItemFields = []string{"calendar", "title", "notes", "url", "alarms", "rules"}

// Differences names the fields in which want differs. Rules count from start.
func (i Item) Differences(want Item, start Wall) []string {
	return Named(ItemFields, i.CalendarID != want.CalendarID, i.Title != want.Title, i.Notes != want.Notes, i.URL != want.URL,
		!sameAlarms(i.Alarms, want.Alarms), !i.Rules.Same(want.Rules, start))
}

// Named picks the names whose condition holds.
func Named(names []string, holds ...bool) (picked []string) {
	for i, name := range names {
		if holds[i] {
			picked = append(picked, name)
		}
	}
	return picked
}

// Rebuilt is the item as far as it can be written over present, which is empty for a new one,
// with a sentence for each thing that is lost.
func (i Item) Rebuilt(present Item, start Wall) (_ Item, lost []string) {
	i.Alarms = slices.DeleteFunc(slices.Clone(i.Alarms), func(a Alarm) bool {
		gone := (a.OpensURL || a.Place.Unread()) && !slices.ContainsFunc(present.Alarms, a.same)
		if gone {
			lost = append(lost, "Undo cannot bring back an alert that opens a file, or one whose place cannot be read.")
		}
		return gone
	})
	if written := i.Rules.written(); !i.Rules.Same(present.Rules, start) && !i.Rules.Same(written, start) {
		i.Rules, lost = written, append(lost, "EventKit cannot write this repeat rule as it is, so after an undo its dates differ.")
	}
	return i, slices.Compact(lost)
}

// TextArgs are the arguments for an item's plain fields.
type TextArgs struct {
	Notes *string `json:"notes" is:"text"`
	URL   string  `json:"url"`
}

var scheme = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]*:.`)

// Edit applies the title, the text arguments and their clearing.
func (i *Item) Edit(title string, args TextArgs, clear []string) error {
	if title != "" {
		i.Title = title
	}
	if slices.Contains(clear, "notes") {
		i.Notes = ""
	} else if args.Notes != nil {
		i.Notes = *args.Notes
	}
	if slices.Contains(clear, "url") {
		i.URL = ""
	} else if args.URL != "" && args.URL != i.URL {
		i.URL = escapeURL(args.URL)
		if _, err := url.Parse(i.URL); err != nil || !scheme.MatchString(i.URL) {
			return fault.New(fault.InvalidInput, "url: %s is not a whole address.", plain.Quote(args.URL)).WithFix("Write it with its scheme, as in https://example.com.")
		}
	}
	return nil
}

// escapeURL does what NSURL would, so that the read-back can be compared.
func escapeURL(address string) string {
	var escaped strings.Builder
	for _, b := range []byte(address) {
		if b <= ' ' || b > '~' || strings.IndexByte("\"<>\\^`{|}", b) >= 0 {
			fmt.Fprintf(&escaped, "%%%02X", b)
		} else {
			escaped.WriteByte(b)
		}
	}
	return escaped.String()
}

// CheckClear refuses a field that the arguments both set and clear.
func CheckClear(args any, clear []string) error {
	given, err := rawjson.ParseObject(rawjson.Of(args))
	for _, name := range clear {
		if !slices.Contains([]string{"", `""`, "null", "[]"}, string(given.Get(name))) {
			return fault.New(fault.InvalidInput, "%s is both given and named in clear.", fault.Term(name)).WithFix("Leave one of the two out.")
		}
	}
	return err
}

// Changes compares the named members of two shown items, for a preview.
func Changes(from, to any, names ...string) (changes []change.Field) {
	before, _ := rawjson.ParseObject(rawjson.Of(from))
	after, _ := rawjson.ParseObject(rawjson.Of(to))
	for _, name := range names {
		if a, b := before.Get(name), after.Get(name); !bytes.Equal(a, b) {
			changes = append(changes, change.Field{Field: name, From: readable(a), To: readable(b)})
		}
	}
	return changes
}

func readable(value []byte) string {
	if text, ok := rawjson.Text(value); ok {
		return text
	}
	items, ok := rawjson.Items(value)
	if !ok {
		return string(value)
	}
	var texts []string
	for _, item := range items {
		texts = append(texts, readable(item))
	}
	return strings.Join(texts, ", ")
}

// Renamed is for worker.Outcome. It is nil unless an id was replaced.
func Renamed(former, now string) map[string]string {
	if former == "" || former == now {
		return nil
	}
	return map[string]string{former: now}
}

// Failure is the error of an Apply whose read-back gave this verdict, or nil.
func (s Store) Failure(verdict change.Verdict) error {
	switch app := fault.Term(access.Title(s.app)); verdict {
	case change.NotLanded:
		return fault.New(fault.NotApplied, "%s accepted the change but did not keep it. Nothing is changed.", app)
	case change.Unclear:
		return fault.New(fault.OutcomeUnknown, "%s stored something else than was asked.", app)
	}
	return nil
}

// RolledBack is the error for a write that was taken back because these fields read back wrong.
func RolledBack(fields []string) error {
	words := strings.NewReplacer("alarms", "alerts", "rules", "repeat", "when", "dates", "place", "location")
	return fault.New(fault.NotApplied, "The account did not store the %s as asked, so Kairos took the change back.", fault.Term(words.Replace(strings.Join(fields, ", ")))).
		WithFix("Ask for less there, such as fewer alerts, or use another account.")
}

// ChangedSince refuses an undo.
func (s Store) ChangedSince(noun string) error {
	return fault.New(fault.Conflict, "The %s was changed or deleted since, so an undo could lose that.", fault.Term(noun)).
		WithFix("Read it again and make the change that you want directly.")
}

// Zone finds a zone by a name that EventKit stores, such as GMT+0200. Floating items, and
// names that only macOS knows, follow usual.
func Zone(name string, usual *time.Location) *time.Location {
	if name == "" || name == usual.String() {
		return usual
	}
	if offset, err := time.Parse("GMT-0700", name); err == nil {
		_, east := offset.Zone()
		return time.FixedZone(name, east)
	}
	if zone, err := time.LoadLocation(name); err == nil {
		return zone
	}
	return usual
}
