package front

import (
	"bytes"
	"encoding/json"
	"slices"

	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
)

// Inside a JSON string the quotation marks would be escaped, so only a real member matches.
var fromOthers = []byte(`"from_others":true`)

// cleanOthersText cleans the untrusted fields of every object that a worker marked as other people's.
func cleanOthersText(value json.RawMessage) json.RawMessage {
	if !bytes.Contains(value, fromOthers) {
		return value
	}
	value = rawjson.Children(value, func(_ string, child json.RawMessage) json.RawMessage { return cleanOthersText(child) })
	object, err := rawjson.ParseObject(value)
	if err != nil || object.Get("from_others") == nil {
		return value
	}
	var fields []string
	_ = json.Unmarshal(object.Get("untrusted_fields"), &fields)
	fields = slices.DeleteFunc(fields, func(name string) bool { return object.Get(name) == nil })
	for _, name := range fields {
		object = object.With(name, rawjson.Strings(object.Get(name), safetext.Visible))
	}
	return object.With("untrusted_fields", rawjson.Of(append([]string{}, fields...))).JSON()
}
