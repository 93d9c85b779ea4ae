package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"kairos/shared/api/result"
	"kairos/shared/simtest"
	"kairos/shared/text/rawjson"
)

// shownText is all that a preview tells a person. A field's name is set in angle brackets.
func shownText(preview result.Preview) string {
	var words, values strings.Builder
	for _, step := range append(preview.Steps, preview.StepPreview) {
		fmt.Fprintln(&words, step.Preview, step.Warnings)
		for _, field := range step.Changes {
			if !field.Continued {
				// A line for several reminders ends in the field's name.
				fmt.Fprintf(&values, "\n%s <%s> ", field.Field, field.Field[strings.LastIndex(field.Field, " ")+1:])
			}
			values.WriteString(field.From + field.To)
		}
	}
	// A preview names these two mailboxes by their role.
	roles := strings.NewReplacer("draft", "draft in Drafts", "the Trash", "Deleted Messages")
	return roles.Replace(words.String()) + values.String()
}

// adjustedText is every adjusted in a result.
func adjustedText(value json.RawMessage) (text string) {
	rawjson.Children(value, func(name string, child json.RawMessage) json.RawMessage {
		if name == "adjusted" {
			text += regexp.MustCompile(`"field":"(\w+)"`).ReplaceAllString(string(child), "<$1>")
		} else {
			text += adjustedText(child)
		}
		return child
	})
	return text
}

// dumpedItem is an item of the simulated Mac: its fields as text.
type dumpedItem struct {
	kind, name string
	fields     map[string]string
}

// bookkeeping are the fields of the dump that no user sees, or that only repeat another.
var bookkeeping = strings.Fields("id uid created modified completed_at series replaces message_id received name styles running unsaved account jammed")

// toldBy has, for the fields whose values the preview words differently, the phrases of which one must stand in it.
// Of every other field, each word that came or went must.
var toldBy = map[string][]string{
	"alarms": {"<alerts>", "alert"}, "rules": {"<repeat>", "the series", "It repeats"}, "availability": {"<availability>"}, "priority": {"<priority>"},
	"excluded": {"occurrence", "exceptions"}, "all_day": {"<start>"}, "zone": {"<time_zone>"}, "completed": {"<completed>"},
	"read": {"read"}, "flag": {"flag"}, "deleted": {"Recently Deleted"}, "sender": {"from "}, "kind": {"playlist"},
	"player": {"Play", "Pause", "Resume", "Stop"}, "playing": {"Play"},
}

var (
	wordPattern = regexp.MustCompile(`\d{4}-\d\d-\d\d|\d\d:\d\d|[\pL\d]+`)
	vCardNames  = regexp.MustCompile(`(?m)^X-AB.*|^[A-Z]+:`)
)

// dumpedItems flattens the apps' state, by kind and id. names gathers the first name that each id had.
func dumpedItems(dump simtest.JSON, names map[string]string) map[string]dumpedItem {
	items := map[string]dumpedItem{}
	for _, kind := range strings.Fields("calendar.calendars reminders.lists music.tracks calendar.events reminders.reminders contacts.people notes.notes mail.messages mail.signatures music.playlists") {
		for _, raw := range dump.Items(kind) {
			item := dumpedItem{kind: kind, fields: map[string]string{}}
			object, _ := rawjson.ParseObject(raw.Raw)
			for _, name := range []string{"name", "subject", "title"} {
				if text, ok := rawjson.Text(object.Get(name)); ok {
					item.name = text
				}
			}
			id := string(object.Get("id"))
			names[strings.Trim(id, `"`)] = cmp.Or(names[strings.Trim(id, `"`)], item.name)
			for _, field := range object {
				if !slices.Contains(bookkeeping, field.Name) {
					item.fields[field.Name] = readable(field, object, names)
				}
			}
			if id == "" || kind == "music.playlists" {
				item.fields["title"] = item.name
			}
			if id == "" {
				id = item.name
			}
			if kind != "music.tracks" { // playing counts as a play
				items[kind+id] = item
			}
		}
	}
	for _, kind := range []string{"notes.folders", "mail.mailboxes", "mail.windows"} {
		for _, path := range dump.Items(kind) {
			name := path.Text("")[strings.LastIndex(path.Text(""), "/")+1:]
			items[kind+path.Text("")] = dumpedItem{kind, name, map[string]string{"title": name}}
		}
	}
	items["player"] = dumpedItem{"player", "", map[string]string{"player": dump.Text("music.player"), "playing": dump.Text("music.playing"), "volume": dump.Text("music.volume")}}
	return items
}

// readable gives a field's value in the words that a person would look for.
func readable(field rawjson.Field, item rawjson.Object, names map[string]string) string {
	text, isText := rawjson.Text(field.Value)
	switch {
	case field.Name == "calendar_id":
		return names[text]
	case field.Name == "card":
		return strings.ReplaceAll(vCardNames.ReplaceAllString(text, ""), `\n`, " ")
	case isText && (field.Name == "start" || field.Name == "end"):
		at, _ := time.Parse(time.RFC3339, text)
		if zone, _ := rawjson.Text(item.Get("zone")); zone != "" {
			berlin, _ := time.LoadLocation("Europe/Berlin")
			at = at.In(berlin)
		}
		if item.Get("all_day") != nil {
			return map[string]string{"start": at.Format(time.DateOnly)}[field.Name]
		}
		return at.Format("2006-01-02 15:04")
	case field.Name == "due" || field.Name == "start":
		var date struct {
			Wall    time.Time `json:"wall"`
			HasTime bool      `json:"has_time"`
		}
		if json.Unmarshal(field.Value, &date) == nil && date.HasTime {
			return date.Wall.Format("2006-01-02 15:04")
		}
		return date.Wall.Format(time.DateOnly)
	case isText:
		return text
	case toldBy[field.Name] != nil:
		return string(field.Value)
	}
	var values string
	rawjson.Strings(field.Value, func(value string) string {
		values += " " + map[bool]string{true: names[value], false: value}[names[value] != ""]
		return value
	})
	return values
}

// unshown lists what differs between two dumps and is not in the text that was shown.
func unshown(beforeDump, afterDump simtest.JSON, shown string) (hidden []string) {
	names := map[string]string{}
	before, after := dumpedItems(beforeDump, names), dumpedItems(afterDump, names)
	for id, was := range before {
		if _, stays := after[id]; !stays && !strings.Contains(shown, was.name) {
			hidden = append(hidden, fmt.Sprintf("that %s %q went", was.kind, was.name))
		}
	}
	for id, is := range after {
		if was, existed := before[id]; existed {
			hidden = append(hidden, unshownFields(was, is, shown)...)
			continue
		}
		// A new item may be a copy, a moved item or an occurrence of one that the preview names.
		least := unshownFields(dumpedItem{}, is, shown)
		for _, origin := range before {
			if origin.kind != is.kind || !strings.Contains(shown, origin.name) {
				continue
			}
			if left := unshownFields(asOriginOf(is, origin), is, shown); len(left) < len(least) {
				least = left
			}
		}
		hidden = append(hidden, least...)
	}
	return hidden
}

// asOriginOf leaves out what a new item does not take from its origin: its days, and for one occurrence the series' rule.
func asOriginOf(item, origin dumpedItem) dumpedItem {
	origin.fields = maps.Clone(origin.fields)
	if item.fields["rules"] == "" {
		delete(origin.fields, "rules")
		delete(origin.fields, "excluded")
	}
	for _, name := range []string{"start", "end", "due"} {
		origin.fields[name] = regexp.MustCompile(`\d{4}-\d\d-\d\d`).ReplaceAllString(origin.fields[name], "")
	}
	return origin
}

// unshownFields compares two states of an item. was is empty for one that is new.
func unshownFields(was, is dumpedItem, shown string) (hidden []string) {
	names := slices.Concat(slices.Collect(maps.Keys(was.fields)), slices.Collect(maps.Keys(is.fields)))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		old, fresh := was.fields[name], is.fields[name]
		isDefault := was.fields == nil && (fresh == "false" || fresh == "-1" || name == "read")
		if old == fresh || isDefault {
			continue
		}
		if !strings.Contains(shown, was.name) && !strings.Contains(shown, is.name) && name != "folder" {
			return []string{fmt.Sprintf("that %s %q changed at all (%s)", is.kind, is.name, name)}
		}
		if phrases := toldBy[name]; phrases != nil {
			if !slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(shown, phrase) }) {
				hidden = append(hidden, fmt.Sprintf("%s of %q: %s became %s", name, is.name, old, fresh))
			}
			continue
		}
		oldWords, freshWords := wordPattern.FindAllString(old, -1), wordPattern.FindAllString(fresh, -1)
		for _, word := range slices.Concat(oldWords, freshWords) {
			if slices.Contains(oldWords, word) != slices.Contains(freshWords, word) && !strings.Contains(shown, word) {
				hidden = append(hidden, fmt.Sprintf("%q in the %s of %s %q", word, name, is.kind, is.name))
				break
			}
		}
	}
	return hidden
}
