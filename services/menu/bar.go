package menu

import (
	"bufio"
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"io"
	"log/slog"
	"sync"
	"time"
	"unicode"
	"unicode/utf16"

	"kairos/shared/fault"
	"kairos/shared/macos/program"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
)

//go:embed scripts/menu.js
var script string

// bar keeps the script running, and hands it the newest picture.
type bar struct {
	clicks  chan string
	changed chan struct{}

	mu      sync.Mutex
	line    []byte
	failure error
}

func newBar() *bar { return &bar{clicks: make(chan string, 16), changed: make(chan struct{}, 1)} }

// show does not wake the script for the picture that it has.
func (b *bar) show(p picture) {
	line := asASCIILine(rawjson.Of(p))
	b.mu.Lock()
	defer b.mu.Unlock()
	if !bytes.Equal(line, b.line) {
		b.line = line
		nudge(b.changed)
	}
}

// asASCIILine escapes all else, so that the script can read its input cut anywhere.
func asASCIILine(json []byte) (line []byte) {
	for _, unit := range utf16.Encode([]rune(string(json))) {
		if unit > unicode.MaxASCII {
			line = fmt.Appendf(line, `\u%04x`, unit)
		} else {
			line = append(line, byte(unit))
		}
	}
	return append(line, '\n')
}

// keepRunning starts the script again when it ends, ever more slowly if it ends at once.
func (b *bar) keepRunning(ctx context.Context) {
	const shortest, longest = time.Second / 2, 5 * time.Minute
	pause := shortest
	for {
		began := time.Now()
		why := b.runScript(ctx)
		if ctx.Err() != nil {
			return
		}
		slog.Warn("the menu's script ended", "why", why)
		if time.Since(began) > time.Minute {
			pause = shortest
		}
		b.setFailure(fault.New(fault.Unavailable, "The menu bar item could not be drawn: %s.", why).
			WithFix("Run `kairos restart menu`, or switch it off with `kairos install --menu off`."))
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		b.setFailure(nil)
		pause = min(2*pause, longest)
	}
}

func (b *bar) setFailure(err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.failure = err
}

// check is an error while the script is down.
func (b *bar) check() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.failure
}

// runScript returns why the script ended.
func (b *bar) runScript(ctx context.Context) string {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var complaints lastWrite
	running, err := program.Osascript.Start(ctx, &complaints, "-l", "JavaScript", "-e", script)
	if err != nil {
		return err.Error()
	}
	go b.feed(ctx, running.Input)
	for lines := bufio.NewScanner(running.Output); lines.Scan(); {
		select {
		case b.clicks <- lines.Text():
		case <-ctx.Done():
		}
	}
	end := running.Wait()
	return safetext.Line(end.String()+" "+string(complaints), 300)
}

func (b *bar) feed(ctx context.Context, input io.Writer) {
	for ctx.Err() == nil {
		b.mu.Lock()
		line := b.line
		b.mu.Unlock()
		if _, err := input.Write(line); err != nil {
			return
		}
		select {
		case <-b.changed:
		case <-ctx.Done():
		}
	}
}

// lastWrite is a writer that keeps only what it was last given, since AppKit can chatter for as long as the script runs.
type lastWrite []byte

func (l *lastWrite) Write(text []byte) (int, error) {
	*l = bytes.Clone(text)
	return len(text), nil
}

// nudge wakes a loop without waiting for it.
func nudge(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}
