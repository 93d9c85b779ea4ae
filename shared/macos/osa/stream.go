package osa

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync/atomic"

	"kairos/shared/macos/program"
)

// Stream is a script that changes nothing, and hands over what it reads in parts, with sendPart.
// The worker digests one part while the app works on the next, and nobody holds them all.
type Stream[In, Part any] struct{ script }

// ReadInParts declares a Stream. The sources follow prelude.js in order.
func ReadInParts[In, Part any](name string, sources ...Source) Stream[In, Part] {
	return Stream[In, Part]{script{name: name, sources: append([]Source{From(&scripts, "parts")}, sources...)}}
}

// StoppedOnCancel is like that of a Script.
func (s Stream[In, Part]) StoppedOnCancel() Stream[In, Part] {
	s.stoppable = true
	return s
}

// Run is like that of a Script. Parts can have come before an error, and they come again from
// the first if the app had to be opened midway.
func (s Stream[In, Part]) Run(ctx context.Context, app *App, in In, take func(Part)) error {
	s.takePart = func(line []byte) error {
		var part Part
		err := json.Unmarshal(line, &part)
		if err == nil {
			take(part)
		}
		return err
	}
	return s.run(ctx, app, in, nil)
}

// The starts of the lines that a script writes, as in prelude.js.
var (
	answerFrame = []byte("kairos-answer:")
	partFrame   = []byte("kairos-part:")
)

var sawStrayOutput atomic.Bool

// SawStrayOutput reports whether anything but a script has printed on its output, in this process.
func SawStrayOutput() bool { return sawStrayOutput.Load() }

// output runs osascript, hands over any parts, and decodes the answer.
func (s script) output(ctx context.Context, stdin []byte, source string, result *answer) error {
	badAnswer := errNoAnswer
	var badPart error
	err := program.Osascript.Lines(ctx, stdin, func(line []byte) {
		if text, isAnswer := bytes.CutPrefix(line, answerFrame); isAnswer {
			badAnswer = json.Unmarshal(text, result)
		} else if text, isPart := bytes.CutPrefix(line, partFrame); isPart && s.takePart != nil {
			// After a bad part, the later ones would leave a hole.
			if badPart == nil {
				badPart = s.takePart(text)
			}
		} else if len(line) > 0 {
			sawStrayOutput.Store(true)
		}
	}, "-l", "JavaScript", "-e", source)
	// A script that is killed leaves half a part, which is not the cause.
	if bad := cmp.Or(badPart, badAnswer); err == nil && bad != nil {
		return fmt.Errorf("%w: %w", errUnreadableOutput, bad)
	}
	return err
}

var (
	errUnreadableOutput = errors.New("its output cannot be read")
	errNoAnswer         = errors.New("it holds no answer")
)
