package change

import (
	"cmp"
	"encoding/json"
)

// Item is the id, as the tools take it, of the item that the change left behind: of several, the
// first. It is empty for a deletion and for a collection.
func (o Outcome) Item() string {
	type item struct{ ID string }
	var result struct {
		ID, Path                                   string
		NoteID                                     string `json:"note_id"`
		Created, Updated, Reminder, Contact, Draft item
		Messages                                   []item
	}
	// A field of another type, such as a note's created, is passed over and the rest is read.
	_ = json.Unmarshal(o.Result, &result)
	if result.Path != "" {
		return ""
	}
	if len(result.Messages) > 0 {
		return result.Messages[0].ID
	}
	return cmp.Or(result.Created.ID, result.Updated.ID, result.Reminder.ID, result.Contact.ID, result.Draft.ID, result.NoteID, result.ID)
}
