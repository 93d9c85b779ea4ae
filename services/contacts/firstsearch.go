package contacts

import (
	"context"

	"kairos/shared/macos/clock"
	"kairos/shared/refresh"
	"kairos/shared/text/fold"
	"kairos/shared/text/search"
	"kairos/shared/tool"
)

const (
	// manyCards take about seven seconds to read whole.
	manyCards = 3000
	// fewCards are read one by one in less time than one further column.
	fewCards = 5
)

var namesOnly = tool.Gap{
	What: "further cards that match only by phonetic or maiden name, job title, department, e-mail or postal address",
	Why:  "This first search of a large address book looked at names and firms. Ask again to search everything.",
}

// firstByName answers the first search of a large book from three columns and the cards that
// match in them, instead of from twenty columns. Its book is empty where the whole one is needed.
func (m *memory) firstByName(ctx context.Context, query search.Query) (addressBook, error) {
	if m.setFirstReadStarted(true) {
		return addressBook{}, nil
	}
	began := clock.Now()
	listed, err := cardsScript.Run(ctx, m.contacts, cardsQuery{Want: "names", LargeFrom: manyCards, MayOpen: true})
	if err != nil {
		m.setFirstReadStarted(false)
		return addressBook{}, err
	}
	if !listed.More {
		return addressBook{}, m.keepWhole(listed, began)
	}
	ids := listed.Cards.named(query)
	if len(ids) == 0 || len(ids) > fewCards {
		return addressBook{}, m.readWhole(ctx, listed.next("all", nil), began)
	}
	read, err := cardsScript.Run(ctx, m.contacts, listed.next("some", ids))
	if err != nil {
		return addressBook{}, err
	}
	cards, err := read.Cards.cards()
	if refresh.DemandsOf(ctx).Background {
		m.keeper.Behind(m.pieces)
	}
	few := bookOf(cards, read.Groups, read.Cards.Failed)
	few.staleGaps = []tool.Gap{namesOnly}
	return few, err
}

// named gives the ids of the cards whose names match, or none if the columns are not whole.
func (c columns) named(query search.Query) (ids []string) {
	rows := len(c.IDs)
	if len(c.Failed) > 0 || len(c.Name) != rows || len(c.Nickname) != rows || len(c.Organization) != rows {
		return nil
	}
	for row, id := range c.IDs {
		if query.MatchesFolded(fold.Text(c.Name[row]), otherSpellings(c.Name[row]), fold.Text(c.Nickname[row]), fold.Text(c.Organization[row])) {
			ids = append(ids, id)
		}
	}
	return ids
}
