package osa

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"

	"kairos/shared/macos/program"
)

// Stream is a script that changes nothing, and hands over what it reads in parts, with sendPart.
// The worker digests one part while the app works on the next, and nobody holds them all.
type Stream[In, Part any] struct{ script }

// ReadInParts declares a Stream. The sources follow prelude.js in order.
func ReadInParts[In, Part any](name string, sources ...Source) Stream[In, Part] {
	return Stream[In, Part]{script{name: name, sources: append([]Source{From(&scripts, "parts")}, sources...)}}
}

// Run is like that of a Script. Parts can have come before an error, and they come again from
// the first if the app had to be opened midway.
func (s Stream[In, Part]) Run(ctx context.Context, app *App, in In, take func(Part)) error {
	s.takePart = func(line []byte) error {
		var sent struct {
			Part Part `json:"part"`
		}
		err := json.Unmarshal(line, &sent)
		if err == nil {
			take(sent.Part)
		}
		return err
	}
	return s.run(ctx, app, in, nil)
}

// output runs osascript, and gives the answer without the parts.
func (s script) output(ctx context.Context, stdin []byte, args ...string) ([]byte, error) {
	if s.takePart == nil {
		return program.Osascript.Output(ctx, stdin, args...)
	}
	var answer []byte
	var badPart error
	err := program.Osascript.Lines(ctx, stdin, func(line []byte) {
		if !bytes.HasPrefix(line, []byte(`{"part":`)) {
			answer = append(answer, line...)
		} else if badPart == nil {
			badPart = s.takePart(line)
		}
	}, args...)
	// A script that is killed leaves half a part, which is not the cause.
	return answer, cmp.Or(err, badPart)
}
