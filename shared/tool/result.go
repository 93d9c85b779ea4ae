package tool

import (
	"time"

	"kairos/shared/dates"
	"kairos/shared/fault"
)

// Clock is embedded in every result that holds times.
type Clock struct {
	Now      string `json:"now"`
	TimeZone string `json:"time_zone"`
}

// ClockAt says that the result's times are in the zone of now.
func ClockAt(now time.Time) Clock { return Clock{dates.Time(now), now.Location().String()} }

// Origin is embedded in an item that can hold other people's text. The front cleans the
// listed fields, and drops the names of those that the item lacks.
type Origin struct {
	FromOthers      bool     `json:"from_others,omitempty"`
	UntrustedFields []string `json:"untrusted_fields,omitempty"`
}

// Others marks these fields as other people's text, if theirs is true.
func Others(theirs bool, fields ...string) Origin {
	if !theirs {
		return Origin{}
	}
	return Origin{true, fields}
}

// Gap is one line of a result's incomplete list: something that the answer does not cover.
type Gap struct {
	What string `json:"what"`
	Why  string `json:"why"`
}

// GapOf says that what is missing because of err.
func GapOf(what string, err error) Gap {
	cause := fault.From(err)
	return Gap{what, cause.Message + " " + cause.Fix}
}

// Selection is embedded in the result of a list tool.
type Selection struct {
	Total   int  `json:"total"`
	HasMore bool `json:"has_more,omitempty"`
}

// Select applies offset and limit. The list is never nil, so that an empty one is [] in JSON.
func Select[T any](items []T, offset, limit int) ([]T, Selection) {
	start := min(offset, len(items))
	end := min(start+limit, len(items))
	return append([]T{}, items[start:end]...), Selection{Total: len(items), HasMore: end < len(items)}
}
