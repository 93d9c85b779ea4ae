package eventkit

import (
	"bytes"
	"strings"

	"kairos/shared/change"
	"kairos/shared/rawjson"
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
