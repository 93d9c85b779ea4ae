package safetext

import (
	"bytes"
	"encoding/json"

	"kairos/shared/text/rawjson"
)

// JSON makes every text in a value Visible, the names of members too. An object with field,
// from and to is a change, and gets Contrast.
func JSON(value json.RawMessage) json.RawMessage {
	if !mayHide(value) {
		return value
	}
	if text, ok := rawjson.Text(value); ok {
		return rawjson.Of(Visible(text))
	}
	object, err := rawjson.ParseObject(value)
	if err != nil {
		return rawjson.Children(value, func(_ string, item json.RawMessage) json.RawMessage { return JSON(item) })
	}
	if object.Get("field") != nil {
		contrastMembers(object, "from", "to")
		contrastMembers(object, "asked", "stored")
	}
	for i, member := range object {
		object[i] = rawjson.Field{Name: Visible(member.Name), Value: JSON(member.Value)}
	}
	return object.JSON()
}

// mayHide spares most values the parsing.
func mayHide(value json.RawMessage) bool {
	for _, escape := range []string{`\u`, `\r`, `\f`, `\b`} {
		if bytes.Contains(value, []byte(escape)) {
			return true
		}
	}
	return bytes.ContainsFunc(value, IsInvisible)
}

func contrastMembers(object rawjson.Object, oldName, newName string) {
	old, _ := rawjson.Text(object.Get(oldName))
	now, _ := rawjson.Text(object.Get(newName))
	// A value that is set or cleared as a whole hides no difference.
	if old == "" || now == "" {
		return
	}
	old, now = Contrast(old, now)
	for i, member := range object {
		switch member.Name {
		case oldName:
			object[i].Value = rawjson.Of(old)
		case newName:
			object[i].Value = rawjson.Of(now)
		}
	}
}
