package simtest

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"kairos/shared/text/rawjson"
)

// JSON is a result to look into. A path is names and indexes with dots between them, as in
// "events.0.title"; * stands for every item of a list, and # for their number.
//
// Asking for a path that cannot exist fails the test, so that a misspelt path never passes as an
// absent field. A tool's result is checked against the snapshot of result fields, and other JSON
// against the names in the project's JSON tags.
type JSON struct {
	tb    testing.TB
	Raw   json.RawMessage
	shape *shape
}

// Parse wraps JSON text that is no tool's result.
func Parse(tb testing.TB, text string) JSON {
	return JSON{tb: tb, Raw: json.RawMessage(strings.TrimSpace(text))}
}

// ParseResult wraps a tool's result or error. It fails the test if that holds an undeclared field.
func ParseResult(tb testing.TB, tool, text string) JSON {
	tb.Helper()
	result := Parse(tb, text)
	var err error
	result.shape, err = resultShape(tool)
	if err != nil {
		tb.Fatal(err)
	}
	if _, isBenchmark := tb.(*testing.B); isBenchmark {
		// Decoding the result once more would be timed with the call.
		return result
	}
	var decoded any
	if err := json.Unmarshal(result.Raw, &decoded); err != nil {
		tb.Fatalf("%s: %v, in %.1500s", tool, err, text)
	}
	if paths := result.shape.undeclared("", decoded); len(paths) > 0 {
		tb.Errorf("%s returned %v, which %s does not declare; add it to the result type and run `make generate`", tool, paths, snapshotFile)
	}
	return result
}

func (j JSON) String() string { return string(j.Raw) }

// Get follows a path. What is missing has no Raw.
func (j JSON) Get(path string) JSON {
	if path == "" {
		return j
	}
	j.tb.Helper()
	steps := strings.Split(path, ".")
	declared, err := j.shape.follow(steps)
	var value json.RawMessage
	if err == nil {
		value, err = lookUp(j.Raw, steps, j.shape)
	}
	if err != nil {
		j.tb.Errorf("the path %s is misspelt: %v", path, err)
	}
	return JSON{tb: j.tb, Raw: value, shape: declared}
}

// lookUp returns the value at the steps, or nil. It checks the missing names for which nothing is declared.
func lookUp(value json.RawMessage, steps []string, declared *shape) (json.RawMessage, error) {
	if len(steps) == 0 {
		return value, nil
	}
	step := steps[0]
	rest := steps[1:]
	next, err := declared.step(step)
	if err != nil {
		return nil, err
	}
	items, isList := rawjson.Items(value)
	switch {
	case isList && step == "#":
		return rawjson.Of(len(items)), nil
	case isList && step == "*":
		return lookUpEach(items, rest, next)
	case isList && selectsItems(step):
		var item json.RawMessage
		if index, _ := strconv.Atoi(step); index < len(items) {
			item = items[index]
		}
		return lookUp(item, rest, next)
	case isList:
		return nil, fmt.Errorf("a list has no field %q", step)
	}
	object, _ := rawjson.ParseObject(value)
	member := object.Get(step)
	isName := step != "#" && !selectsItems(step)
	if member == nil && declared == nil && isName {
		if err := checkMissing(step, object != nil); err != nil {
			return nil, err
		}
	}
	return lookUp(member, rest, next)
}

func lookUpEach(items []json.RawMessage, steps []string, declared *shape) (json.RawMessage, error) {
	if len(items) == 0 {
		_, err := lookUp(nil, steps, declared)
		return json.RawMessage("[]"), err
	}
	for i, item := range items {
		var err error
		items[i], err = lookUp(item, steps, declared)
		if err != nil {
			return nil, err
		}
	}
	return rawjson.Of(items), nil
}

// Has reports whether there is a value at the path.
func (j JSON) Has(path string) bool {
	j.tb.Helper()
	return j.Get(path).Raw != nil
}

// Text is a string's text, a list's items joined by "|", and any other value as JSON.
// What is missing or null is empty.
func (j JSON) Text(path string) string {
	j.tb.Helper()
	value := j.Get(path)
	if text, ok := rawjson.Text(value.Raw); ok || string(value.Raw) == "null" {
		return text
	}
	if _, isList := rawjson.Items(value.Raw); !isList {
		return string(value.Raw)
	}
	var texts []string
	for _, item := range value.Items("") {
		texts = append(texts, item.Text(""))
	}
	return strings.Join(texts, "|")
}

// Int is a whole number, or 0.
func (j JSON) Int(path string) int {
	j.tb.Helper()
	n, _ := strconv.Atoi(j.Text(path))
	return n
}

// Items are those of the list at the path.
func (j JSON) Items(path string) []JSON {
	j.tb.Helper()
	list := j.Get(path)
	declared, err := list.shape.step("*")
	if err != nil {
		j.tb.Errorf("the path %s is no list: %v", path, err)
	}
	raw, _ := rawjson.Items(list.Raw)
	items := make([]JSON, len(raw))
	for i, item := range raw {
		items[i] = JSON{tb: j.tb, Raw: item, shape: declared}
	}
	return items
}

// Where is the first item of this list whose Text at the path is value.
func (j JSON) Where(path, value string) JSON {
	j.tb.Helper()
	for _, item := range j.Items("") {
		if item.Text(path) == value {
			return item
		}
	}
	missing := JSON{tb: j.tb, shape: j.Get("0").shape}
	// An empty list must not hide a misspelt path.
	missing.Get(path)
	return missing
}

// Want checks pairs of a path and the Text that it must have.
func (j JSON) Want(pairs ...any) JSON {
	j.tb.Helper()
	for i := 0; i < len(pairs); i += 2 {
		got := j.Text(pairs[i].(string))
		want := fmt.Sprint(pairs[i+1])
		if got != want {
			j.tb.Errorf("%s is %.600q, want %.600q, in %.1500s", pairs[i], got, want, j)
		}
	}
	return j
}

// Mentions checks that the Text at the path holds each of the parts.
func (j JSON) Mentions(path string, parts ...string) JSON {
	j.tb.Helper()
	for _, part := range parts {
		if !strings.Contains(j.Text(path), part) {
			j.tb.Errorf("%s lacks %q in %.1500s", path, part, j)
		}
	}
	return j
}
