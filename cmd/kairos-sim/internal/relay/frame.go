package relay

import (
	"encoding/binary"
	"errors"
	"io"
	"strconv"
	"strings"
	"time"
)

// Kind says what a frame holds. A general encoding such as gob would cost each stand-in a
// third of its time, just to describe its types.
type Kind byte

// A stand-in sends a Run, and an Input for each that is wanted. The daemon sends the rest.
const (
	Run Kind = iota
	Input
	// WantsStdin asks for all of standard input, and WantsPiece for its next piece.
	WantsStdin
	WantsPiece
	Stdout
	Stderr
	// Exit holds the status in one byte, and ends the run.
	Exit
)

// Frame is one message: its kind, its length in four bytes, and its content.
func Frame(kind Kind, content []byte) []byte {
	head := binary.BigEndian.AppendUint32([]byte{byte(kind)}, uint32(len(content))) //nolint:gosec // No stream nears 4 GB.
	return append(head, content...)
}

// ReadFrame reads the next message.
func ReadFrame(in io.Reader) (Kind, []byte, error) {
	var head [5]byte
	if _, err := io.ReadFull(in, head[:]); err != nil {
		return 0, nil, err
	}
	content := make([]byte, binary.BigEndian.Uint32(head[1:]))
	_, err := io.ReadFull(in, content)
	return Kind(head[0]), content, err
}

// Request asks for a run of a program or a command.
type Request struct {
	Program string
	Args    []string
	Dir     string
	// Group is the process group, by which a launchd job's children are recognised.
	Group int
	Limit time.Duration
}

// separator is the one byte that no argument and no path can hold.
const separator = "\x00"

func (r Request) frame() []byte {
	fields := []string{r.Program, r.Dir, strconv.Itoa(r.Group), r.Limit.String()}
	return Frame(Run, []byte(strings.Join(append(fields, r.Args...), separator)))
}

// ReadRequest reads the first message of a stand-in.
func ReadRequest(in io.Reader) (Request, error) {
	kind, content, err := ReadFrame(in)
	fields := strings.Split(string(content), separator)
	if err != nil || kind != Run || len(fields) < 4 {
		return Request{}, errors.Join(errors.New("no request came"), err)
	}
	group, badGroup := strconv.Atoi(fields[2])
	limit, badLimit := time.ParseDuration(fields[3])
	return Request{Program: fields[0], Dir: fields[1], Group: group, Limit: limit, Args: fields[4:]}, errors.Join(badGroup, badLimit)
}
