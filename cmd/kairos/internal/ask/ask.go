// Package ask puts questions to the person at the terminal.
package ask

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"kairos/cmd/kairos/internal/screen"
	"kairos/shared/fault"
)

// Person is whoever runs the command. Without one, every question has its usual answer.
type Person struct{ in *bufio.Reader }

// Present returns the person at the terminal, unless there is none or yes was given.
func Present(yes bool) Person {
	if yes || !term.IsTerminal(int(os.Stdin.Fd())) {
		return Person{}
	}
	return Person{bufio.NewReader(os.Stdin)}
}

// Here reports whether questions are asked.
func (p Person) Here() bool { return p.in != nil }

// ErrDeclined ends a command that the person did not want after all.
var ErrDeclined = fault.New(fault.NotAllowed, "Stopped. Nothing was changed.").WithFix("Run the command again when you are ready.")

// Text asks until accept takes the answer. An empty answer is the usual one.
func (p Person) Text(question, usual string, accept func(string) error) error {
	for p.Here() {
		fmt.Fprint(os.Stderr, prompt(question, usual))
		line, err := p.in.ReadString('\n')
		if err != nil {
			return ErrDeclined
		}
		line = strings.TrimSpace(line)
		if line == "" {
			break
		}
		err = accept(line)
		if err == nil {
			return nil
		}
		screen.Fprintf(os.Stderr, "  The answer %v.\n", err)
	}
	return accept(usual)
}

// prompt keeps the usual answer on the question's last line, with some columns free for typing.
func prompt(question, usual string) string {
	const narrowest, free = 30, 4
	ending := " [" + usual + "] "
	width := screen.Width(os.Stderr)
	if width > 0 {
		width = max(narrowest, width-len(ending)-free)
	}
	return screen.Wrap(question, width) + ending
}

// YesNo asks a question that is answered with yes or no.
func (p Person) YesNo(question string, usual bool) (answer bool, err error) {
	usualWord := "no"
	if usual {
		usualWord = "yes"
	}
	err = p.Text(question+" (yes/no)", usualWord, func(text string) error {
		text = strings.ToLower(text)
		answer = strings.HasPrefix("yes", text)
		if !answer && !strings.HasPrefix("no", text) {
			return errors.New("must be yes or no")
		}
		return nil
	})
	return answer, err
}

// Proceed fails with ErrDeclined if a person is here and does not agree.
func (p Person) Proceed(question string, usual bool) error {
	agreed, err := p.YesNo(question, usual)
	declined := p.Here() && !agreed
	if err != nil || declined {
		return ErrDeclined
	}
	return nil
}
