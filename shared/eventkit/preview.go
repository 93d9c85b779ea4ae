package eventkit

import (
	"bytes"
	"strings"

	"kairos/shared/api/change"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
)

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

// Adjustment is a field that the Mac stored otherwise than it was asked to, without loss.
type Adjustment struct {
	Field  string `json:"field"`
	Asked  string `json:"asked"`
	Stored string `json:"stored"`
}

// Adjusted compares the named members of two shown items, for a write's result.
func Adjusted(asked, stored any, names ...string) (adjusted []Adjustment) {
	const longest = 200
	for _, c := range Changes(asked, stored, names...) {
		adjusted = append(adjusted, Adjustment{c.Field, safetext.Shorten(c.From, longest), safetext.Shorten(c.To, longest)})
	}
	return adjusted
}
