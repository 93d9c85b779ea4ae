package reader

import (
	"context"
	"errors"
	"sync"
	"time"
)

// One change of a note reads it several times, and starting kairos-reader costs far more than
// parsing a note. So the reader of notes' HTML stays for a moment, as a spare.
const spareLife = 3 * time.Second

var spare struct {
	sync.Mutex
	reader *child
	expiry *time.Timer
}

// ExpectHTML returns at once. Called before the script that fetches the HTML, it keeps the
// time that the program takes to start out of the call.
func ExpectHTML() {
	go func() {
		if r, err := takeReader(); err == nil {
			keepAsSpare(r)
		}
	}()
}

func askSpareReader(ctx context.Context, request Request) (Answer, error) {
	r, err := takeReader()
	if err != nil {
		return Answer{}, err
	}
	asked := time.Now()
	answer, err := r.ask(ctx, MostTime, request)
	if err == nil {
		keepAsSpare(r)
		return answer, nil
	}
	r.stop()
	if errors.Is(err, errReaderDied) && time.Since(asked) < time.Second {
		// It may have died while it waited, which says nothing about this input.
		return ask(ctx, MostTime, request)
	}
	return answer, err
}

// takeReader gives the spare, or else a new reader.
func takeReader() (*child, error) {
	if r := swapSpare(nil); r != nil {
		return r, nil
	}
	return startReader()
}

// keepAsSpare ends the former spare, if there is one.
func keepAsSpare(r *child) {
	if former := swapSpare(r); former != nil {
		former.stop()
	}
}

func swapSpare(next *child) (former *child) {
	spare.Lock()
	defer spare.Unlock()
	if spare.expiry == nil {
		spare.expiry = time.AfterFunc(spareLife, func() { keepAsSpare(nil) })
	}
	if next != nil {
		spare.expiry.Reset(spareLife)
	}
	former, spare.reader = spare.reader, next
	return former
}
