package worker

import (
	"context"
	"encoding/json"
)

type comingKey struct{}

// Coming lists the collections that earlier steps of a plan will have created, while a later
// step is planned. C is the type that the worker puts into change.Intent.NewCollection.
func Coming[C any](ctx context.Context) (all []C) {
	made, _ := ctx.Value(comingKey{}).([]json.RawMessage)
	for _, raw := range made {
		var collection C
		if json.Unmarshal(raw, &collection) == nil {
			all = append(all, collection)
		}
	}
	return all
}
