package eventkit

import (
	"context"
	"reflect"
	"slices"
	"time"

	"kairos/shared/api/across"
	"kairos/shared/macos/clock"
	"kairos/shared/worker"
)

// Write is an item as a write of Kairos' found it and left it. Found is nil for a creation, and
// Left for a removal. Two readings alone cannot tell the write from what others did around it.
type Write[T Watched] struct {
	Found, Left *T

	connection string
	at         time.Time
}

// Watching gives an Apply that tells the watch of the writes that a finished change made.
func Watching[T Watched, D, A any](w *Watch[T], apply func(context.Context, worker.Run[D]) (worker.Outcome[A], error), writes func(D, A) []Write[T],
) func(context.Context, worker.Run[D]) (worker.Outcome[A], error) {
	return func(ctx context.Context, run worker.Run[D]) (outcome worker.Outcome[A], err error) {
		if err := w.turn.Take(ctx); err != nil {
			return outcome, err
		}
		defer w.turn.Release()
		if outcome, err = apply(ctx, run); err == nil {
			w.noteWrites(run.Connection, writes(run.Data, outcome.After))
		}
		return outcome, err
	}
}

func (w *Watch[T]) noteWrites(connection string, writes []Write[T]) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, write := range writes {
		write.connection = connection
		write.at = clock.Now()
		w.writes = append(w.writes, write)
	}
	if extra := len(w.writes) - mostDifferences; extra > 0 {
		w.knowsWritesSince = w.writes[extra-1].at
		w.writes = slices.Delete(w.writes, 0, extra)
	}
}

// Known gives an item as it was last read.
func (w *Watch[T]) Known(key string) (item T) {
	held := w.held()
	if at := slices.IndexFunc(held.Items, func(h Held[T]) bool { return h.Item.Key(held.zone) == key }); at >= 0 {
		return held.Items[at].Item
	}
	return item
}

func (write Write[T]) isOfSeries() bool {
	isOfSeries := func(item *T) bool { return item != nil && (*item).Series() != "" }
	return isOfSeries(write.Found) || isOfSeries(write.Left)
}

// comparison finds the differences between two readings, and the writes between them.
type comparison[T Watched] struct {
	before, after Reading[T]
	// items starts as the earlier reading, and follows the writes.
	items   map[string]T
	allRead bool
	written map[string]bool
	// own are the writes, and others all the rest.
	own, others []Difference[T]
}

func compare[T Watched](before, after Reading[T], writes []Write[T]) comparison[T] {
	c := comparison[T]{before: before, after: after, written: map[string]bool{}}
	c.items, c.allRead = before.byKey()
	var toSeries []Write[T]
	for _, write := range writes {
		if write.isOfSeries() {
			toSeries = append(toSeries, write)
		} else {
			c.follow(write)
		}
	}
	current, allReadAfter := after.byKey()
	for key, item := range current {
		c.add(key, item)
	}
	for key, was := range c.items {
		if _, exists := current[key]; !exists && allReadAfter {
			c.others = append(c.others, Difference[T]{Before: before.Side(was), Trace: c.trace(key)})
		}
	}
	for i, write := range toSeries {
		c.addCovered(write, i == 0)
	}
	return c
}

func (c *comparison[T]) trace(key string) across.Trace {
	if c.written[key] {
		return across.ByOthers()
	}
	return across.Trace{Absent: c.before.ReadAt}
}

// add notes how an item differs from what was known. It takes none for added that may only have been unreadable.
func (c *comparison[T]) add(key string, item T) {
	d := Difference[T]{Happened: c.before.HappenedAt(item), Trace: c.trace(key)}
	was, existed := c.items[key]
	switch {
	case existed && reflect.DeepEqual(was, item), !existed && !c.allRead:
		return
	case existed:
		d.Before = c.before.Side(was)
	}
	d.After = c.after.Side(item)
	c.others = append(c.others, d)
}

// follow takes in a write to a single item, and what others did to it before.
func (c *comparison[T]) follow(write Write[T]) {
	d := Difference[T]{Happened: write.at, Trace: across.Trace{Author: &write.connection}}
	if write.Found != nil {
		key := (*write.Found).Key(c.after.zone)
		c.written[key] = true
		c.add(key, *write.Found)
		delete(c.items, key)
		d.Before = c.before.Side(*write.Found)
	}
	if write.Left != nil {
		key := (*write.Left).Key(c.after.zone)
		c.written[key] = true
		c.items[key] = *write.Left
		d.After = c.after.Side(*write.Left)
		d.Happened = time.Unix((*write.Left).ModifiedAt(), 0)
	}
	c.own = append(c.own, d)
}

// addCovered adds a change that a write to a series has covered. Such a write changes
// occurrences that it never reads, so only dates tell: it found one that neither reading has.
func (c *comparison[T]) addCovered(write Write[T], isFirst bool) {
	if write.Found == nil {
		return
	}
	found := *write.Found
	isSame := func(held Held[T]) bool {
		return held.Item.Series() == found.Series() && (found.Series() != "" || held.Item.Key(c.after.zone) == found.Key(c.after.zone))
	}
	hasItsDate := func(held Held[T]) bool { return held.Item.ModifiedAt() == found.ModifiedAt() && isSame(held) }
	if slices.ContainsFunc(c.before.Items, hasItsDate) || slices.ContainsFunc(c.after.Items, hasItsDate) {
		return
	}
	d := Difference[T]{After: c.after.Side(found), Happened: c.before.HappenedAt(found), Trace: across.Trace{Absent: c.before.ReadAt}}
	if slices.ContainsFunc(c.before.Items, isSame) {
		d.Before = d.After
	}
	if isFirst {
		d.Trace = across.ByOthers()
	}
	c.others = append(c.others, d)
}
