package contacts

import (
	"context"
	"slices"

	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/macos/osa"
	"kairos/shared/worker"
)

var showScript = osa.Read[string, string]("show", osa.Columns, osa.From(&scripts, "show"))

var errNoCard = fault.New(fault.NotFound, "There is no card with this id.").WithFix("Find it again with contacts_search.")

// open selects the card by script, since a link only opens a closed Contacts.
func (s service) open(ctx context.Context, call worker.Call, id string) (result.Opened, error) {
	if !call.Rights.SeesAll(app) {
		_, found, _, err := s.lookUp(ctx, call, func(book addressBook) []card {
			return slices.DeleteFunc(slices.Clone(book.cards), func(c card) bool { return c.ID != id })
		})
		if err != nil {
			return result.Opened{}, err
		}
		if len(found) == 0 {
			return result.Opened{}, errNoCard
		}
	}
	name, err := showScript.Run(ctx, s.contacts, id)
	return result.Opened{ID: id, Title: name}, err
}
