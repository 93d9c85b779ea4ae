package jxa

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dop251/goja"
)

// standardAdditions is Application.currentApplication().
func (s *Script) standardAdditions() *goja.Object {
	app := s.vm.NewObject()
	addition := func(name string, run func(text string, options Record) (any, error)) {
		s.set(app, name, func(call goja.FunctionCall) goja.Value {
			if included := app.Get("includeStandardAdditions"); included == nil || !included.ToBoolean() {
				s.throw(ErrNotHandled)
			}
			result, err := run(call.Argument(0).String(), s.record(call.Argument(1)))
			if err != nil {
				s.throw(err)
			}
			return s.toJS(nil, result)
		})
	}
	addition("displayDialog", s.displayDialog)
	addition("displayNotification", func(text string, _ Record) (any, error) {
		s.locked(func() { s.Mac.Notifications = append(s.Mac.Notifications, text) })
		return nil, nil
	})
	s.set(app, "activate", func() {})
	return app
}

// holdDialog keeps a dialog on the screen until the switch has an answer, or the script is killed.
func (s *Script) holdDialog() (answer string) {
	s.locked(func() { s.Mac.OpenDialogs++ })
	defer func() {
		s.Mac.Lock()
		defer s.Mac.Unlock()
		s.Mac.OpenDialogs--
	}()
	for ; ; time.Sleep(5 * time.Millisecond) {
		s.locked(func() { answer = s.Mac.Switch("dialog") })
		if answer != "hold" {
			return answer
		}
	}
}

// displayDialog is answered by the switch dialog: allow clicks the first button that starts
// with "Allow", allow-longer the last button, and deny the first.
func (s *Script) displayDialog(text string, options Record) (any, error) {
	var buttons []string
	given, _ := options["buttons"].([]any)
	for _, button := range given {
		buttons = append(buttons, fmt.Sprint(button))
	}
	if buttons == nil {
		buttons = []string{"Cancel", "OK"}
	}
	if len(buttons) > 3 {
		return nil, &Error{-50, "A maximum of 3 buttons is allowed."}
	}
	s.locked(func() {
		s.Mac.Dialogs = append(s.Mac.Dialogs, fmt.Sprintf("%s\n[%s] default: %v", text, strings.Join(buttons, "] ["), options["defaultButton"]))
	})
	answer := s.holdDialog()
	patience := s.Limit + time.Second
	if seconds, ok := options["givingUpAfter"].(int); ok {
		patience = time.Duration(seconds) * time.Second
	}
	clicked := buttons[max(0, slices.IndexFunc(buttons, func(b string) bool { return strings.HasPrefix(b, "Allow") || b == "OK" }))]
	switch answer {
	case "no-gui":
		return nil, &Error{-1713, "No user interaction allowed."}
	case "ignore":
		s.locked(func() { s.Spend(patience) })
		return Record{"buttonReturned": "", "gaveUp": true}, nil
	case "late":
		s.locked(func() { s.Spend(patience + time.Second) })
	case "allow-longer":
		clicked = buttons[len(buttons)-1]
	case "deny":
		clicked = buttons[0]
	}
	if clicked == options["cancelButton"] || clicked == "Cancel" {
		return nil, &Error{-128, "User canceled."}
	}
	return Record{"buttonReturned": clicked, "gaveUp": false}, nil
}
