package eventkit

import (
	"bytes"
	"strings"

	"kairos/shared/api/change"
	"kairos/shared/api/result"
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

// Adjusted compares the named members of two shown items, for a write's result.
func Adjusted(asked, stored any, names ...string) (adjusted []result.Adjustment) {
	const longest = 200
	for _, c := range Changes(asked, stored, names...) {
		adjusted = append(adjusted, result.Adjustment{Field: c.Field, Asked: safetext.Shorten(c.From, longest), Stored: safetext.Shorten(c.To, longest)})
	}
	return adjusted
}
