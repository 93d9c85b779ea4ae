package shortcuts

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"

	"kairos/cmd/kairos-sim/internal/mac"
)

type workflow struct {
	Actions  []action `plist:"WFWorkflowActions"`
	HasInput bool     `plist:"WFWorkflowHasShortcutInputVariables"`
}

type action struct {
	Identifier string `plist:"WFWorkflowActionIdentifier"`
	Parameters dict   `plist:"WFWorkflowActionParameters"`
}

// dict is a dictionary of a plist. What is missing or of another type reads as empty.
type dict map[string]any

func asDict(value any) dict {
	d, _ := value.(map[string]any)
	return d
}

func (d dict) dict(key string) dict { return asDict(d[key]) }

func (d dict) text(key string) string {
	text, _ := d[key].(string)
	return text
}

func (d dict) number(key string) int {
	number, _ := d[key].(uint64)
	return int(number)
}

func (d dict) list(key string) []any {
	list, _ := d[key].([]any)
	return list
}

// untyped is the result of a Key action, which only a Text action can use.
type untyped string

// runner is one run. Its values are nil, string, untyped, int and []Note.
type runner struct {
	*mac.Process
	notes   Notes
	input   string
	outputs map[string]any
	// branches says, for each open If, whether its present branch runs.
	branches []bool
	last     any
}

const (
	errUnknownAction = failure("The shortcut could not be run because an action could not be found.")
	errParameter     = failure("Please choose a value for each parameter in this action.")
	errCancelled     = failure("Running was cancelled.")
	errHeld          = failure("held until killed")
)

// waitForPerson is what Shortcuts does about an empty or unresolved parameter.
func (r *runner) waitForPerson() error {
	r.Mac.Stats.WaitsForPerson++
	return r.hang()
}

func (r *runner) hang() error {
	r.Hang()
	return errCancelled
}

func (r *runner) run(actions []action) (string, error) {
	for _, a := range actions {
		if r.actionFor(a.Identifier) == nil {
			return "", errUnknownAction
		}
	}
	for _, a := range actions {
		if r.skipping() && a.Identifier != conditional {
			continue
		}
		output, err := r.actionFor(a.Identifier)(a.Parameters)
		if err != nil {
			return "", err
		}
		r.outputs[a.Parameters.text("UUID")] = output
		r.last = output
	}
	return show(r.last), nil
}

const conditional = "is.workflow.actions.conditional"

func (r *runner) actionFor(identifier string) func(dict) (any, error) {
	switch identifier {
	case "is.workflow.actions.getvalueforkey":
		return r.valueForKey
	case "is.workflow.actions.gettext":
		return func(p dict) (any, error) { return r.text(p["WFTextActionText"], true) }
	case "is.workflow.actions.count":
		return func(p dict) (any, error) {
			value, err := r.attachment(p.dict("Input"))
			notes, _ := value.([]Note)
			return len(notes), err
		}
	case conditional:
		return r.conditional
	}
	return r.notesAction(identifier)
}

func (r *runner) valueForKey(p dict) (any, error) {
	source, err := r.attachment(p.dict("WFInput"))
	var values map[string]any
	if err != nil || json.Unmarshal([]byte(show(source)), &values) != nil {
		return nil, failure("Shortcuts couldn’t convert from Text to Dictionary.")
	}
	if value := values[p.text("WFDictionaryKey")]; value != nil {
		return untyped(fmt.Sprint(value)), nil
	}
	return nil, nil
}

func (r *runner) skipping() bool {
	for _, runs := range r.branches {
		if !runs {
			return true
		}
	}
	return false
}

// conditional passes on the last output of the branch that ran, which is the If Result.
func (r *runner) conditional(p dict) (any, error) {
	mode, top := p.number("WFControlFlowMode"), len(r.branches)-1
	switch {
	case mode == 0 && r.skipping():
		r.branches = append(r.branches, false)
	case mode == 0:
		holds, err := r.test(p)
		r.branches = append(r.branches, holds)
		return nil, err
	case top < 0:
		return nil, errParameter
	case mode == 1:
		r.branches[top] = !r.branches[top]
	default:
		r.branches = r.branches[:top]
	}
	return r.last, nil
}

func (r *runner) test(p dict) (bool, error) {
	value, err := r.attachment(p.dict("WFInput").dict("Variable"))
	left, isText := value.(string)
	if err != nil || !isText {
		return false, errParameter
	}
	right, err := r.text(p["WFConditionalActionString"], false)
	if err != nil || right == "" {
		return false, errParameter
	}
	if r.Mac.Switch("shortcuts.if") == "ignores-case" {
		left = strings.ToLower(left)
		right = strings.ToLower(right)
	}
	switch p.number("WFCondition") {
	case 4:
		return left == right, nil
	case 99:
		return strings.Contains(left, right), nil
	}
	return false, errParameter
}

func (r *runner) attachment(token dict) (any, error) {
	if token.text("WFSerializationType") != "WFTextTokenAttachment" {
		return nil, nil
	}
	return r.variable(token.dict("Value"))
}

func (r *runner) variable(ref dict) (any, error) {
	if ref.text("Type") == "ExtensionInput" {
		return r.input, nil
	}
	value := r.outputs[ref.text("OutputUUID")]
	for _, aggrandizement := range ref.list("Aggrandizements") {
		notes, _ := value.([]Note)
		if len(notes) == 0 {
			return nil, r.waitForPerson()
		}
		var texts []string
		for _, note := range notes {
			texts = append(texts, note.Property(asDict(aggrandizement).text("PropertyName")))
		}
		value = strings.Join(texts, "\n")
	}
	return value, nil
}

// text resolves a string or a token string. Anything else in a text slot counts as empty.
func (r *runner) text(value any, takesUntyped bool) (string, error) {
	if literal, ok := value.(string); ok {
		return literal, nil
	}
	token := asDict(value)
	if token.text("WFSerializationType") != "WFTextTokenString" {
		return "", nil
	}
	var out strings.Builder
	offset := 0
	for _, char := range token.dict("Value").text("string") {
		ref := token.dict("Value").dict("attachmentsByRange").dict("{" + strconv.Itoa(offset) + ", 1}")
		offset += utf16.RuneLen(char)
		if char != '\uFFFC' {
			out.WriteRune(char)
			continue
		}
		part, err := r.variable(ref)
		if err != nil {
			return "", err
		}
		if _, raw := part.(untyped); takesUntyped || !raw {
			out.WriteString(show(part))
		}
	}
	return out.String(), nil
}

func show(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case []Note:
		var names []string
		for _, note := range v {
			names = append(names, note.Property("Name"))
		}
		return strings.Join(names, "\n")
	}
	return fmt.Sprint(value)
}
