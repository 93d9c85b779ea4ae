package shape

import (
	"bytes"
	"encoding/json"
	"slices"

	"kairos/shared/fault"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
)

// Inside a JSON string the quotation marks would be escaped, so only a real member matches.
var fromOthers = []byte(`"from_others":true`)

// Clean takes what could hide or reorder text out of a result. The user's own items get
// that too, since they hold what was pasted, synced or shared.
func Clean(value json.RawMessage) json.RawMessage {
	return withPresentUntrustedFields(safetext.JSON(value))
}

// withPresentUntrustedFields leaves in each untrusted_fields only the fields that its object has.
func withPresentUntrustedFields(value json.RawMessage) json.RawMessage {
	if !bytes.Contains(value, fromOthers) {
		return value
	}
	value = rawjson.Children(value, func(_ string, child json.RawMessage) json.RawMessage { return withPresentUntrustedFields(child) })
	object, err := rawjson.ParseObject(value)
	if err != nil || object.Get("from_others") == nil {
		return value
	}
	var fields []string
	_ = json.Unmarshal(object.Get("untrusted_fields"), &fields)
	fields = slices.DeleteFunc(fields, func(name string) bool { return object.Get(name) == nil })
	return object.With("untrusted_fields", rawjson.Of(append([]string{}, fields...))).JSON()
}

// CleanError bounds an error, which can quote titles and names that are other people's.
func CleanError(err error) error {
	const longest = 2000
	clean := *fault.From(err)
	clean.Message = safetext.Shorten(safetext.Visible(clean.Message), longest)
	clean.Fix = safetext.Shorten(safetext.Visible(clean.Fix), longest)
	clean.Reason = safetext.Visible(clean.Reason)
	clean.Candidates = slices.Clone(clean.Candidates)
	for i, candidate := range clean.Candidates {
		clean.Candidates[i] = safetext.Visible(candidate)
	}
	clean.Steps = slices.Clone(clean.Steps)
	for i, at := range clean.Steps {
		clean.Steps[i].Message = safetext.Line(at.Message, max(200, 2*longest/len(clean.Steps)))
		clean.Steps[i].Fix = safetext.Line(at.Fix, max(100, longest/len(clean.Steps)))
	}
	return &clean
}
