package simtest

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// shape is what a part of a tool's result can hold. A nil shape means that nothing is declared.
type shape struct {
	// members has an object's fields by name, and the two pseudo-names below.
	members map[string]*shape
	// isAny marks JSON that is passed on as it came.
	isAny bool
}

const (
	eachItem  = "[]"
	eachValue = "{}"
)

// snapshotFile has a line "TOOL PATH KIND" for every field of every result.
const snapshotFile = "testdata/released/results.txt"

var snapshot = sync.OnceValues(func() (string, error) {
	data, err := os.ReadFile(filepath.Join(Root(), snapshotFile))
	return string(data), err
})

var shapesByTool sync.Map

// resultShape joins a tool's own fields with those that any result can have.
func resultShape(tool string) (*shape, error) {
	if known, ok := shapesByTool.Load(tool); ok {
		return known.(*shape), nil
	}
	lines, err := snapshot()
	if err != nil {
		return nil, err
	}
	root := &shape{}
	for line := range strings.Lines(lines) {
		columns := strings.Fields(line)
		if len(columns) != 3 {
			return nil, fmt.Errorf("%s has the line %q; run `make generate`", snapshotFile, line)
		}
		if columns[0] == tool || strings.HasPrefix(columns[0], "any-") {
			root.add(columns[1], columns[2])
		}
	}
	shapesByTool.Store(tool, root)
	return root, nil
}

var pseudoNames = strings.NewReplacer(eachItem, "."+eachItem, eachValue, "."+eachValue)

// add declares a field by its path in the snapshot, such as events[].title.
func (s *shape) add(path, kind string) {
	for name := range strings.SplitSeq(pseudoNames.Replace(path), ".") {
		if s.members == nil {
			s.members = map[string]*shape{}
		}
		if s.members[name] == nil {
			s.members[name] = &shape{}
		}
		s = s.members[name]
	}
	s.isAny = kind == "any"
}

// member is the shape of an object's field or a map's value, or nil.
func (s *shape) member(name string) *shape {
	if field := s.members[name]; field != nil {
		return field
	}
	return s.members[eachValue]
}

// step returns the shape one step of a test's path further in, or an error if no result has that step.
func (s *shape) step(step string) (*shape, error) {
	if s == nil {
		return nil, nil
	}
	items := s.members[eachItem]
	next := s.member(step)
	switch {
	case items != nil && step == "#":
		next = &shape{}
	case items != nil && selectsItems(step):
		next = items
	case next == nil:
		return nil, fmt.Errorf("%s declares no %q there, only %v", snapshotFile, step, slices.Sorted(maps.Keys(s.members)))
	}
	if next.isAny {
		return nil, nil
	}
	return next, nil
}

// follow returns the shape of what the steps select. Each * makes a list of what follows it.
func (s *shape) follow(steps []string) (*shape, error) {
	if len(steps) == 0 {
		return s, nil
	}
	next, err := s.step(steps[0])
	if err != nil {
		return nil, err
	}
	selected, err := next.follow(steps[1:])
	if selected != nil && steps[0] == "*" {
		selected = &shape{members: map[string]*shape{eachItem: selected}}
	}
	return selected, err
}

func selectsItems(step string) bool {
	_, err := strconv.ParseUint(step, 10, 0)
	return step == "*" || err == nil
}

// undeclared lists the paths in a decoded value that the shape does not have.
func (s *shape) undeclared(path string, value any) []string {
	if s == nil {
		return []string{strings.TrimPrefix(path, ".")}
	}
	if s.isAny {
		return nil
	}
	var paths []string
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			paths = append(paths, s.members[eachItem].undeclared(path+eachItem, item)...)
		}
	case map[string]any:
		for name, member := range value {
			paths = append(paths, s.member(name).undeclared(path+"."+name, member)...)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
