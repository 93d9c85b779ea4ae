package worker

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"kairos/shared/text/rawjson"
)

// Look is one round of planning: the steps of a plan are planned one after the other, and nothing
// is written between them. So what one has read of the app serves the others.
type Look struct {
	ID string `json:"id"`
	// Items are the ids that the steps name, which a worker can read together.
	Items []string `json:"items,omitempty"`
}

// look is what has been read in a Look.
type look struct {
	items []string
	read  sync.Map
}

type lookKey struct{}

// looks holds the *look of each round by its id, for as long as a call can last.
type looks struct{ sync.Map }

func (all *looks) join(ctx context.Context, round Look) context.Context {
	if round.ID == "" {
		return ctx
	}
	shared, isKnown := all.LoadOrStore(round.ID, &look{items: round.Items})
	if !isKnown {
		time.AfterFunc(time.Minute, func() { all.Delete(round.ID) })
	}
	return context.WithValue(ctx, lookKey{}, shared)
}

// LookingAt starts a round within one request, for a write of many items.
func LookingAt(ctx context.Context, items []string) context.Context {
	return context.WithValue(ctx, lookKey{}, &look{items: items})
}

// InRound reports that further steps will be planned with what this one reads.
func InRound(ctx context.Context) bool { return ctx.Value(lookKey{}) != nil }

// Once reads only once for a key within a round, and always outside one. The steps share the value, so none may change it.
func Once[T any](ctx context.Context, key any, read func() (T, error)) (T, error) {
	round, _ := ctx.Value(lookKey{}).(*look)
	if round == nil {
		return read()
	}
	hash := rawjson.Hash(fmt.Sprintf("%T", key), key)
	if known, found := round.read.Load(hash); found {
		return known.(T), nil
	}
	value, err := read()
	if err == nil {
		round.read.Store(hash, value)
	}
	return value, err
}

// Beside gives the ids to read together with this one: the same list for each id in it.
func Beside(ctx context.Context, id string) []string {
	const most = 200
	if round, _ := ctx.Value(lookKey{}).(*look); round != nil {
		for group := range slices.Chunk(round.items, most) {
			if slices.Contains(group, id) {
				return group
			}
		}
	}
	return []string{id}
}
