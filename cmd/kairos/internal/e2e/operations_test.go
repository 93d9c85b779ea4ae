package e2e

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"kairos/cmd/kairos/internal/agents"
	"kairos/shared/api/change"
	"kairos/shared/simtest"
)

// members lists the path and kind of every value that a type puts into JSON.
func members(path string, of reflect.Type, within ...reflect.Type) (lines []string) {
	switch kind := of.Kind(); {
	case slices.Contains(within, of):
		return []string{path + " itself"}
	case kind == reflect.Pointer:
		return members(path, of.Elem(), within...)
	case of.Implements(reflect.TypeFor[json.Marshaler]()):
		return []string{path + " " + of.Name()}
	case kind == reflect.Slice || kind == reflect.Array:
		return members(path+"[]", of.Elem(), within...)
	case kind == reflect.Map:
		return members(path+"{}", of.Elem(), within...)
	case kind != reflect.Struct:
		return []string{path + " " + strings.TrimRight(kind.String(), "0123456789")}
	}
	for field := range of.Fields() {
		switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case field.Anonymous && name == "":
			lines = append(lines, members(path, field.Type, append(within, of)...)...)
		case name != "-" && (field.IsExported() || field.Anonymous):
			lines = append(lines, members(path+"."+cmp.Or(name, field.Name), field.Type, append(within, of)...)...)
		}
	}
	return lines
}

// The journal holds each operation's data for 90 days, to settle and undo it after an upgrade too.
func TestTheJournalsOperationsOnlyGainMembers(t *testing.T) {
	present := members("plan", reflect.TypeFor[change.Intent]())
	for _, service := range agents.Workers() {
		for _, operator := range service.Operations {
			operation := reflect.ValueOf(operator)
			name := service.Name + "/" + operation.FieldByName("Name").String()
			apply := operation.FieldByName("Apply").Type()
			data, _ := apply.In(1).FieldByName("Data")
			after, _ := apply.Out(0).FieldByName("After")
			present = slices.Concat(present, []string{name}, members(name+" data", data.Type), members(name+" after", after.Type))
		}
	}
	file := filepath.Join(simtest.Root(), "testdata/released/operations.txt")
	released, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(released)) {
		if !slices.Contains(present, strings.TrimSpace(line)) {
			t.Errorf("a released journal can hold %s, which is no longer read", strings.TrimSpace(line))
		}
	}
	if *record && !t.Failed() {
		recorded := strings.Split(string(released), "\n")
		for _, line := range present {
			if !slices.Contains(recorded, line) {
				released = append(released, line+"\n"...)
			}
		}
		if err := os.WriteFile(file, released, 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
