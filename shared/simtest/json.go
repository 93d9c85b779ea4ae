package simtest

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"kairos/shared/text/rawjson"
)

// JSON is a result to look into. A path is names and indexes with dots between them, as in
// "events.0.title"; * stands for every item of a list, and # for their number.
type JSON struct {
	tb  testing.TB
	Raw json.RawMessage
}

// Parse wraps JSON text.
func Parse(tb testing.TB, text string) JSON {
	return JSON{tb, json.RawMessage(strings.TrimSpace(text))}
}

func (j JSON) String() string { return string(j.Raw) }

// Get follows a path. What is missing has no Raw.
func (j JSON) Get(path string) JSON {
	if path == "" {
		return j
	}
	step, rest, _ := strings.Cut(path, ".")
	items, isList := rawjson.Items(j.Raw)
	index, err := strconv.Atoi(step)
	switch {
	case step == "#" && isList:
		return JSON{j.tb, rawjson.Of(len(items))}
	case step == "*" && isList:
		for i, item := range items {
			items[i] = JSON{j.tb, item}.Get(rest).Raw
		}
		return JSON{j.tb, rawjson.Of(items)}
	case isList && err == nil && index < len(items):
		return JSON{j.tb, items[index]}.Get(rest)
	}
	object, _ := rawjson.ParseObject(j.Raw)
	return JSON{j.tb, object.Get(step)}.Get(rest)
}

// Has reports whether there is a value at the path.
func (j JSON) Has(path string) bool { return j.Get(path).Raw != nil }

// Text is a string's text, a list's items joined by "|", and any other value as JSON.
// What is missing or null is empty.
func (j JSON) Text(path string) string {
	value := j.Get(path)
	if text, ok := rawjson.Text(value.Raw); ok || string(value.Raw) == "null" {
		return text
	}
	if _, isList := rawjson.Items(value.Raw); !isList {
		return string(value.Raw)
	}
	var texts []string
	for _, item := range value.Items("") {
		texts = append(texts, item.Text(""))
	}
	return strings.Join(texts, "|")
}

// Int is a whole number, or 0.
func (j JSON) Int(path string) int {
	n, _ := strconv.Atoi(j.Text(path))
	return n
}

// Items are those of the list at the path.
func (j JSON) Items(path string) []JSON {
	raw, _ := rawjson.Items(j.Get(path).Raw)
	items := make([]JSON, len(raw))
	for i, item := range raw {
		items[i] = JSON{j.tb, item}
	}
	return items
}

// Where is the first item of this list whose Text at the path is value.
func (j JSON) Where(path, value string) JSON {
	for _, item := range j.Items("") {
		if item.Text(path) == value {
			return item
		}
	}
	return JSON{tb: j.tb}
}

// Want checks pairs of a path and the Text that it must have.
func (j JSON) Want(pairs ...any) JSON {
	j.tb.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if got, want := j.Text(pairs[i].(string)), fmt.Sprint(pairs[i+1]); got != want {
			j.tb.Errorf("%s is %.600q, want %.600q, in %.1500s", pairs[i], got, want, j)
		}
	}
	return j
}

// Mentions checks that the Text at the path holds each of the parts.
func (j JSON) Mentions(path string, parts ...string) JSON {
	j.tb.Helper()
	for _, part := range parts {
		if !strings.Contains(j.Text(path), part) {
			j.tb.Errorf("%s lacks %q in %.1500s", path, part, j)
		}
	}
	return j
}
