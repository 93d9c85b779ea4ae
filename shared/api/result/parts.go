package result

// Paged is what the front adds to each part of a read that is too large for one result.
type Paged struct {
	Paging Paging `json:"paging"`
}

// Paging says which part this is.
type Paging struct {
	// Unit is items or characters.
	Unit     string `json:"unit"`
	Total    int    `json:"total"`
	Offset   int    `json:"offset"`
	Returned int    `json:"returned"`
	HasMore  bool   `json:"has_more"`
	Cursor   string `json:"cursor,omitempty"`
	// Changed says that the whole is no longer what the earlier parts were cut from.
	Changed bool `json:"changed,omitempty"`
	// Field is the list or the text that is cut.
	Field string `json:"field"`
}

// Shortened is what the front adds to an object that was too large, and cannot come in parts.
type Shortened struct {
	Shortened bool `json:"shortened"`
}

// Noted is what the front adds to a search that found nothing, if it can tell a likely cause.
type Noted struct {
	Note string `json:"note,omitempty"`
}
