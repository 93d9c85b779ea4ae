package shortcuts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
	"kairos/shared/macos/program"
	"kairos/shared/storage/files"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
	"kairos/shared/turn"
)

// Target is how a shortcut finds a note: Shortcuts knows nothing of scripts' ids.
type Target struct {
	Name string
	// Phrase, if set, must be in its text.
	Phrase string
}

// Answer is what a shortcut found.
type Answer struct {
	// Matches is 0, 1, or 2 for any more.
	Matches int
	// Accepted says that the guard let the shortcut act.
	Accepted bool
	Body     string
}

// Runner runs one shortcut at a time.
type Runner struct{ turn turn.Queue }

// NewRunner makes one.
func NewRunner() Runner { return Runner{turn.NewQueue(1)} }

type input struct {
	Name     string `json:"name"`
	By       string `json:"by"`
	Phrase   string `json:"phrase"`
	Markdown string `json:"markdown"`
}

// inputFor leaves no value empty, since Shortcuts would ask a person for it.
func inputFor(target Target, markdown string) input {
	in := input{Name: cmp.Or(target.Name, "?"), By: "phrase", Phrase: target.Phrase, Markdown: cmp.Or(markdown, "?")}
	if target.Phrase == "" {
		in.By = "name"
		in.Phrase = "?"
	}
	return in
}

// Read gets the note's text with its list markers.
func (r Runner) Read(ctx context.Context, target Target) (Answer, error) {
	return r.run(ctx, Read, inputFor(target, ""), func() {})
}

// Append adds Markdown to the note.
func (r Runner) Append(ctx context.Context, target Target, markdown string) (Answer, error) {
	return r.run(ctx, Append, inputFor(target, markdown), osa.MarkWriteStarted(ctx))
}

// ProbeAppend proves that Append answers, by asking it for a note that does not exist.
func (r Runner) ProbeAppend(ctx context.Context) error {
	_, err := r.run(ctx, Append, inputFor(Target{Name: strings.ReplaceAll(newUUID(), "-", "")}, ""), func() {})
	return err
}

// Create makes a note in the default folder. On macOS 26 it gets the title and then the
// Markdown; from 27 on, the Markdown alone.
func (r Runner) Create(ctx context.Context, title, markdown string) error {
	_, err := r.run(ctx, Create, inputFor(Target{Name: title}, markdown), osa.MarkWriteStarted(ctx))
	return err
}

// run calls unchanged when the run provably wrote nothing.
func (r Runner) run(ctx context.Context, name string, in input, unchanged func()) (Answer, error) {
	if err := r.turn.Take(ctx); err != nil {
		unchanged()
		return Answer{}, err
	}
	defer r.turn.Release()
	// A cold start takes 11 s. This leaves a call the time to look at the note afterwards.
	limit := min(25*time.Second+time.Duration(len(in.Markdown)/20_000)*time.Second, osa.Remaining(ctx))
	if limit < 2*time.Second {
		unchanged()
		return Answer{}, context.DeadlineExceeded
	}
	stage, inPath, err := staged(in)
	if err != nil {
		unchanged()
		return Answer{}, err
	}
	defer stage.Close()
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	began := time.Now()
	beganOnMac := clock.Now()
	output, err := execute(limited, name, inPath)
	took := min(clock.Now().Sub(beganOnMac), limit)
	osa.Record("shortcut "+name, took)
	osa.SpendBudget(ctx, took-time.Since(began))
	if err != nil && (limited.Err() != nil || took > limit-time.Second) {
		return Answer{}, fault.New(fault.Timeout, "The shortcut “%s” did not answer in time.", fault.Term(name)).WithFix(consentFix, name)
	}
	if err != nil {
		return Answer{}, explain(name, err, unchanged)
	}
	var answer Answer
	first, rest, _ := strings.Cut(output, "\n")
	if _, err := fmt.Sscanf(first, matchesLabel+"%d", &answer.Matches); err != nil {
		return answer, fault.New(fault.Unavailable, "The shortcut “%s” gave an answer that is not Kairos'.", fault.Term(name)).WithFix(renewFix, name)
	}
	if rest, answer.Accepted = strings.CutPrefix(rest, accepted); !answer.Accepted {
		unchanged()
	}
	answer.Body = strings.TrimPrefix(rest, "\n")
	return answer, nil
}

// staged writes the input into a private folder.
func staged(in input) (stage files.Stage, path string, err error) {
	if stage, err = files.NewStage(); err != nil {
		return stage, "", err
	}
	if path, err = stage.Path("in.json"); err == nil {
		err = os.WriteFile(path, rawjson.Of(in), 0o600)
	}
	if err != nil {
		return stage, "", errors.Join(err, stage.Close())
	}
	return stage, path, nil
}

func execute(ctx context.Context, name, inPath string) (string, error) {
	outPath := filepath.Join(filepath.Dir(inPath), "out.txt")
	if _, err := program.Shortcuts.Output(ctx, nil, "run", name, "-i", inPath, "-o", outPath, "--output-type", "public.plain-text"); err != nil {
		return "", err
	}
	output, err := os.ReadFile(outPath)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(output), err
}

const (
	consentFix = "If Shortcuts shows a prompt, choose Always Allow. Otherwise open “%s” in the Shortcuts app and allow Notes under Privacy."
	renewFix   = "Delete “%s” in the Shortcuts app, then run `kairos install`."
)

// explain knows the English texts only, since Shortcuts has no error numbers. Any other
// failure leaves open whether something was written.
func explain(name string, err error, unchanged func()) error {
	failure, ran := errors.AsType[*program.Failure](err)
	if !ran {
		return err
	}
	switch text := strings.ReplaceAll(failure.Stderr, "’", "'"); {
	case strings.Contains(text, "can't access"):
		unchanged()
		return fault.New(fault.PermissionNeeded, "The shortcut “%s” may not use Notes.", fault.Term(name)).WithFix(consentFix, name)
	case strings.Contains(text, "Couldn't find shortcut"), strings.Contains(text, "action could not be found"):
		unchanged()
		return fault.New(fault.Unavailable, "The shortcut “%s” is missing, there twice, or made for another macOS.", fault.Term(name)).WithFix(renewFix, name)
	}
	return fault.New(fault.Unavailable, "The shortcut “%s” failed: %s", fault.Term(name), safetext.Line(failure.Stderr, 200))
}
