package result

import (
	"bytes"
	"encoding/json"

	"kairos/shared/text/rawjson"
)

// SplitPicture takes a picture's bytes out of a result, which then only describes it. The
// picture is nil if there is none.
func SplitPicture(whole json.RawMessage) (json.RawMessage, *Picture) {
	if !bytes.Contains(whole, []byte(`"picture":{`)) {
		return whole, nil
	}
	object, _ := rawjson.ParseObject(whole)
	var picture Picture
	if json.Unmarshal(object.Get("picture"), &picture) != nil || len(picture.Data) == 0 {
		return whole, nil
	}
	described := picture
	described.Data = nil
	return object.With("picture", rawjson.Of(described)).JSON(), &picture
}

// JoinPicture puts a picture into a result.
func JoinPicture(rest json.RawMessage, picture *Picture) json.RawMessage {
	object, _ := rawjson.ParseObject(rest)
	return object.With("picture", rawjson.Of(picture)).JSON()
}
