// Command kairos-reader parses a message or a file from its standard input. It is a binary of
// its own so that a stranger's bytes can crash or hang nothing else, and so that no agent pays
// for the tables of its parsers.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"kairos/cmd/kairos-reader/internal/document"
	"kairos/cmd/kairos-reader/internal/email"
	"kairos/shared/fault"
	"kairos/shared/reader"
)

func main() {
	if len(os.Args) > 1 {
		fail("takes no arguments: the Mail and Notes agents start it")
	}
	debug.SetMemoryLimit(reader.MostMemoryBytes / 2)
	go guard()
	var request reader.Request
	if err := json.NewDecoder(os.Stdin).Decode(&request); err != nil {
		fail(err.Error())
	}
	if err := json.NewEncoder(os.Stdout).Encode(answer(request)); err != nil {
		fail(err.Error())
	}
}

func answer(request reader.Request) reader.Answer {
	switch {
	case request.Source != nil:
		return reader.Answer{Body: email.Parse(*request.Source)}
	case request.File != nil && request.List:
		paths, err := document.List(*request.File)
		return reader.Answer{Paths: paths, Refusal: refusalOf(err)}
	case request.File != nil && request.Extract != nil:
		file, err := document.Extract(*request.File, *request.Extract)
		return reader.Answer{Reading: reader.Reading{Instead: &file}, Refusal: refusalOf(err)}
	case request.File != nil:
		reading, err := document.Read(*request.File)
		return reader.Answer{Reading: reading, Refusal: refusalOf(err)}
	}
	return reader.Answer{Refusal: reader.Unknown()}
}

func refusalOf(err error) *fault.Error {
	if err == nil {
		return nil
	}
	return fault.From(err)
}

// guard ends the process past its memory, which macOS has no working limit for, and past its
// time, should the agent that would kill it be gone.
func guard() {
	began := time.Now()
	memory := []metrics.Sample{{Name: "/memory/classes/total:bytes"}}
	for range time.Tick(20 * time.Millisecond) {
		metrics.Read(memory)
		if memory[0].Value.Uint64() > reader.MostMemoryBytes || time.Since(began) > 2*reader.MostTime {
			fail("past its limit of memory or time")
		}
	}
}

func fail(why string) {
	fmt.Fprintln(os.Stderr, "kairos-reader:", why)
	os.Exit(2)
}
