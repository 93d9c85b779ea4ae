package shape

import (
	"encoding/json"
	"slices"

	"kairos/shared/api/result"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
)

// essentials are what is left of a result that nothing else makes small enough.
var essentials = []string{
	"id", "changed", "confirmation", "expires_in_minutes", "activity_id", "repeated", "from_others", "shortened",
	"tool", "status", "undone", "continue", "next", "warning", "failures", "succeeded", "failed_count",
}

// tellsOfFailure names the fields that no shortening touches.
func tellsOfFailure(name string) bool { return name == "failed" || name == "left" || name == "error" }

// Shorten shortens an object that cannot come in parts, such as the result of a write: first its
// texts, then its lists. The object then says so in shortened. Counts and failures stay, even
// if they alone pass the limit.
func Shorten(value json.RawMessage, limit int) json.RawMessage {
	if size(value) <= limit {
		return value
	}
	note := result.Shortened{Shortened: true}
	// Ids stay whole at 300 characters.
	for _, most := range []struct{ chars, items int }{{4000, 1000}, {1000, 200}, {300, 50}, {300, 20}, {300, 5}, {300, 1}} {
		if short := rawjson.Merge(shorten("", value, most.chars, most.items), note); size(short) <= limit {
			return short
		}
	}
	return rawjson.Merge(essentialsOf(value), note)
}

func shorten(name string, value json.RawMessage, chars, items int) json.RawMessage {
	if name == "untrusted_fields" || tellsOfFailure(name) {
		return value
	}
	if text, ok := rawjson.Text(value); ok {
		return rawjson.Of(safetext.Shorten(text, chars))
	}
	if list, ok := rawjson.Items(value); ok && len(list) > items && name != "steps" {
		value = rawjson.Of(list[:items])
	}
	return rawjson.Children(value, func(name string, child json.RawMessage) json.RawMessage { return shorten(name, child, chars, items) })
}

// essentialsOf is the least that tells how a write ended.
func essentialsOf(value json.RawMessage) json.RawMessage {
	object, _ := rawjson.ParseObject(value)
	var least rawjson.Object
	for _, field := range object {
		item, _ := rawjson.ParseObject(field.Value)
		switch {
		case tellsOfFailure(field.Name) || slices.Contains(essentials, field.Name):
			least = append(least, field)
		case field.Name == "result":
			least = least.With(field.Name, essentialsOf(field.Value))
		case field.Name == "steps":
			least = least.With(field.Name, rawjson.Children(field.Value, func(_ string, one json.RawMessage) json.RawMessage { return essentialsOf(one) }))
		case item.Get("id") != nil:
			least = least.With(field.Name, rawjson.Object{{Name: "id", Value: item.Get("id")}}.JSON())
		}
	}
	return least.JSON()
}
