package shape

import (
	"encoding/json"

	"kairos/shared/api/result"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/search"
	"kairos/shared/tool"
)

// withSearchHint adds a note to a search that found nothing and seems to use an unknown operator.
func withSearchHint(found json.RawMessage, def tool.Def, args tool.Arguments) json.RawMessage {
	given, _ := rawjson.ParseObject(args.JSON)
	for _, p := range def.Params {
		text, _ := rawjson.Text(given.Get(p.Name))
		if !p.Search || text == "" {
			continue
		}
		if hint := search.Hint(text, p.Operators...); hint != "" && isEmptyWithoutNote(found) {
			return rawjson.Merge(found, result.Noted{Note: hint})
		}
	}
	return found
}

func isEmptyWithoutNote(found json.RawMessage) bool {
	var listing struct {
		tool.Selection
		result.Noted
	}
	listing.Total = -1 // a result without a total is not known to be empty
	return json.Unmarshal(found, &listing) == nil && listing.Total == 0 && listing.Note == ""
}
