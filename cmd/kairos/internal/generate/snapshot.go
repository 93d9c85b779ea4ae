package main

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"kairos/shared/api/result"
	"kairos/shared/tool"
	"kairos/shared/tool/catalog"
)

// snapshotFile has a line "TOOL PATH KIND" for every field that a result ever had.
const snapshotFile = "testdata/released/results.txt"

// commonResult is a set of fields that do not belong to one tool.
type commonResult struct {
	// name stands in the tool's place in the snapshot.
	name    string
	heading string
	types   []reflect.Type
}

var commonResults = []commonResult{
	{"any-read", "Any read", []reflect.Type{reflect.TypeFor[result.Noted](), reflect.TypeFor[result.Paged](), reflect.TypeFor[result.Shortened]()}},
	{"any-write", "Every write", []reflect.Type{reflect.TypeFor[result.Receipt](), reflect.TypeFor[result.Standing](), reflect.TypeFor[result.Shortened]()}},
	{"any-preview", "A preview, in place of the result", []reflect.Type{reflect.TypeFor[result.Preview]()}},
	{"any-error", "An error, in place of the result", []reflect.Type{reflect.TypeFor[result.Failure]()}},
}

func (c commonResult) fields() []tool.Field {
	var fields []tool.Field
	for _, one := range c.types {
		fields = append(fields, tool.Fields(one)...)
	}
	return fields
}

// snapshot lists the result fields as they are declared now, in order.
func snapshot(agents []catalog.Agent) []string {
	var lines []string
	add := func(name string, fields []tool.Field) {
		for _, field := range fields {
			lines = append(lines, name+" "+field.Path+" "+field.Kind)
		}
	}
	for _, common := range commonResults {
		add(common.name, common.fields())
	}
	for _, agent := range agents {
		for _, def := range agent.Tools {
			if !def.SelfTest {
				add(def.Name, tool.Fields(def.Result))
			}
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// checkOnlyAdds refuses a snapshot that lacks a line of the recorded one.
func checkOnlyAdds(recorded string, present []string) error {
	var lost []string
	for line := range strings.Lines(recorded) {
		if _, found := slices.BinarySearch(present, strings.TrimSpace(line)); !found {
			lost = append(lost, line)
		}
	}
	if lost == nil {
		return nil
	}
	return fmt.Errorf("%s lists result fields that are gone or of another kind; programs rely on them, so put them back:\n%s",
		snapshotFile, strings.Join(lost, ""))
}
