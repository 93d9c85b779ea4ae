package front

import (
	"encoding/json"

	"kairos/shared/api/result"
)

// withPicture keeps a picture's bytes out of the cutting, and hands them only to a client that
// can show them.
func withPicture(whole json.RawMessage, wanted bool, cut func(json.RawMessage) (json.RawMessage, error)) (json.RawMessage, error) {
	rest, picture := result.SplitPicture(whole)
	part, err := cut(rest)
	if err != nil || picture == nil || !wanted {
		return part, err
	}
	return result.JoinPicture(part, picture), nil
}
