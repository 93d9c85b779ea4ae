package tool

import (
	"slices"
	"strings"

	"kairos/shared/text/rawjson"
	"kairos/shared/text/search"
)

func (d Def) declares(name string) bool {
	return slices.ContainsFunc(d.Params, func(p Param) bool { return p.Name == name })
}

// firstDeclared is the first of the names that the tool has, or empty.
func (d Def) firstDeclared(names ...string) string {
	if at := slices.IndexFunc(names, d.declares); at >= 0 {
		return names[at]
	}
	return ""
}

func (d Def) sinceName() string { return d.firstDeclared("since", "modified_since", "date") }

func (d Def) untilName() string { return d.firstDeclared("until", "modified_until") }

// withSynonyms takes the names that other tools and programs have for this tool's arguments.
func (d Def) withSynonyms(given rawjson.Object) (known rawjson.Object) {
	for _, field := range given {
		meant := []rawjson.Field{field}
		if !d.declares(field.Name) {
			meant = d.meantBy(field)
		}
		if slices.ContainsFunc(meant, func(f rawjson.Field) bool { return !d.declares(f.Name) }) {
			meant = []rawjson.Field{field} // it is refused under the name that it came with
		}
		known = append(known, meant...)
	}
	return known
}

// meantBy gives the arguments that mean exactly the same as an undeclared one. Their names are empty if the tool has none.
func (d Def) meantBy(field rawjson.Field) []rawjson.Field {
	as := func(names ...string) []rawjson.Field {
		return []rawjson.Field{{Name: d.firstDeclared(names...), Value: field.Value}}
	}
	text, _ := rawjson.Text(field.Value)
	isTrue := string(field.Value) == "true" || text == "true"
	switch field.Name {
	case "query", "search":
		return as("search", "query")
	case "name":
		return as("query", "person")
	case "duration", "duration_minutes":
		return as("minutes", "duration")
	case "since", "start", "start_date", "after", "due_after":
		return as(d.sinceName())
	case "until", "end", "end_date":
		return as(d.untilName())
	case "before", "due_before":
		return []rawjson.Field{{Name: d.untilName(), Value: rawjson.Of("before " + text)}}
	case "date", "period", "month":
		if d.declares("date") || d.declares("due") {
			return as("date", "due")
		}
		return append(as(d.sinceName()), as(d.untilName())...)
	case "due_date":
		return as("due")
	case "id":
		return as("ids")
	case "calendar":
		return as("calendars")
	case "calendars":
		if items, _ := rawjson.Items(field.Value); len(items) == 1 {
			field.Value = items[0]
		}
		return as("calendar")
	case "content", "text", "body":
		return as("markdown")
	case "old_text", "new_text", "old_string", "new_string":
		return as(field.Name[:len("old")])
	case "note", "notes", "description":
		return as("notes", "note")
	case "app":
		return as("apps")
	case "folder":
		return as("mailbox")
	case "sender":
		return as("from")
	case "timezone":
		return as("time_zone")
	case "max_results":
		return as("limit")
	case "phone", "email":
		// In a change, it could also mean to replace one.
		if d.Effect == Adds {
			return as("add_" + field.Name)
		}
	case "unread", "flagged":
		// false would ask for the others, while unread_only: false asks for all.
		if isTrue {
			return as(field.Name + "_only")
		}
	case "has_attachment", "has_attachments":
		if isTrue && d.declares("query") {
			return []rawjson.Field{{Name: "attachment", Value: rawjson.Of("*")}}
		}
	}
	return as()
}

// withOperatorsAsArguments moves after:, before:, in: and their like from a search to the arguments that they stand for.
// One whose argument is given too stays text, so that a result without matches says so.
func (d Def) withOperatorsAsArguments(given rawjson.Object) rawjson.Object {
	at := slices.IndexFunc(d.Params, func(p Param) bool { return p.Search })
	if at < 0 {
		return given
	}
	name := d.Params[at].Name
	text, _ := rawjson.Text(given.Get(name))
	if !strings.Contains(text, ":") {
		return given
	}
	rest := search.Without(text, func(operator, value string) bool {
		meant := d.argumentFor(operator, value)
		isFree := d.declares(meant.Name) && given.Get(meant.Name) == nil
		if isFree {
			given = append(given, meant)
		}
		return isFree
	})
	return given.With(name, rawjson.Of(rest))
}

func (d Def) argumentFor(operator, value string) rawjson.Field {
	// In these two operators, m stands for months.
	age := value + " ago"
	if strings.HasSuffix(value, "m") {
		age = value + "o ago"
	}
	switch operator {
	case "after", "since":
		return rawjson.Field{Name: d.sinceName(), Value: rawjson.Of(value)}
	case "newer_than":
		return rawjson.Field{Name: d.sinceName(), Value: rawjson.Of(age)}
	case "until":
		return rawjson.Field{Name: d.untilName(), Value: rawjson.Of(value)}
	case "before":
		return rawjson.Field{Name: d.untilName(), Value: rawjson.Of("before " + value)}
	case "older_than":
		return rawjson.Field{Name: d.untilName(), Value: rawjson.Of("before " + age)}
	case "filename":
		return rawjson.Field{Name: "attachment", Value: rawjson.Of(value)}
	case "in":
		return rawjson.Field{Name: "mailbox", Value: rawjson.Of(value)}
	}
	return rawjson.Field{}
}

// choice finds the fixed value that a text means, or gives -1.
func (p Param) choice(text string) int {
	loosely := strings.NewReplacer("-", "_", " ", "_").Replace
	text = strings.ToLower(loosely(text))
	synonym := map[string]string{
		"email": "mail", "emails": "mail", "events": "calendar", "gray": "grey", "following": "future", "date": "newest", "relevance": "best",
		"stop": "pause", "resume": "play", "skip": "next", "daily": "day", "weekly": "week", "monthly": "month",
	}[text]
	for _, spelling := range []string{text, synonym, text + "s", strings.TrimSuffix(text, "s")} {
		if at := slices.IndexFunc(p.Enum, func(valid string) bool { return strings.EqualFold(loosely(valid), spelling) }); at >= 0 {
			return at
		}
	}
	return -1
}
