package eventkit

import (
	"encoding/json"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"kairos/cmd/kairos-sim/internal/jxa"
	"kairos/shared/simtest"
)

// privateSelector is in no header. It is in EventKit's code for iOS 18.2 and 26.1.
const privateSelector = "OriginalStartDate"

type apiType struct{ Kind string }

type apiMember struct {
	Name    string `json:"jxa_name"`
	Scope   string
	Args    []apiType
	Returns apiType
}

type api struct {
	Classes map[string]struct {
		Superclass string
		Methods    []apiMember
		Properties []struct{ Name, Getter, Setter, Kind string }
	}
	Enums   map[string]struct{ Values map[string]float64 }
	Strings []string `json:"string_constants"`
}

// members lists what a class has, with what it inherits.
func (a api) members(class string) []apiMember {
	object := apiType{"object"}
	all := []apiMember{{"alloc", "class", nil, object}, {"new", "class", nil, object}, {"init", "instance", nil, object}}
	for ; class != "NSObject" && class != ""; class = a.Classes[class].Superclass {
		all = append(all, a.Classes[class].Methods...)
		for _, p := range a.Classes[class].Properties {
			kind := apiType{p.Kind}
			all = append(all, apiMember{p.Name, "instance", nil, kind}, apiMember{p.Getter, "instance", nil, kind},
				apiMember{strings.TrimSuffix(p.Setter, ":"), "instance", []apiType{kind}, apiType{"void"}})
		}
	}
	return all
}

func resultKind(method reflect.Type) string {
	if method.NumOut() == 0 || method.Out(0) == reflect.TypeFor[error]() {
		return "void"
	}
	if kind, ok := map[reflect.Kind]string{reflect.Bool: "bool", reflect.Int: "int64", reflect.Uint: "uint64", reflect.Float64: "double"}[method.Out(0).Kind()]; ok {
		return kind
	}
	return "object"
}

func TestVocabularyIsEventKits(t *testing.T) {
	var real api
	data, err := os.ReadFile(simtest.Reference(t, "apple/eventkit-api.json"))
	if err == nil {
		err = json.Unmarshal(data, &real)
	}
	if err != nil {
		t.Fatal(err)
	}
	constants := map[string]any{}
	for _, name := range real.Strings {
		constants[name] = name
	}
	for _, enum := range real.Enums {
		for name, value := range enum.Values {
			constants[name] = value
		}
	}
	checked := map[reflect.Type]bool{}
	for name, symbol := range new(Database).symbols() {
		if class, ok := symbol.(jxa.Bridged); ok {
			real.check(t, reflect.TypeOf(class), checked)
		} else if constants[name] != symbol {
			t.Errorf("%s is %v, and %v in EventKit", name, symbol, constants[name])
		}
	}
	if !checked[reflect.TypeFor[*participant]()] {
		t.Error("the check did not reach every class")
	}
}

// check compares a type's selectors with the headers, and goes on to the types that they return.
func (a api) check(t *testing.T, goType reflect.Type, checked map[reflect.Type]bool) {
	if goType.Kind() == reflect.Slice {
		goType = goType.Elem()
	}
	object, ok := reflect.Zero(goType).Interface().(jxa.Bridged)
	if !ok || checked[goType] || !strings.Contains(object.Kinds()[0], "EK") {
		return
	}
	checked[goType] = true
	class, isClass := strings.CutPrefix(object.Kinds()[0], "+")
	for method := range goType.Methods() {
		arguments := method.Type.NumIn() - 1
		if arguments > 0 && method.Type.In(1) == reflect.TypeFor[*jxa.Script]() {
			arguments--
		}
		if method.Name != "Kinds" && method.Name != privateSelector && !slices.ContainsFunc(a.members(class), func(m apiMember) bool {
			return m.Name != "" && strings.ToUpper(m.Name[:1])+m.Name[1:] == method.Name && (m.Scope == "class") == isClass &&
				len(m.Args) == arguments && m.Returns.Kind == resultKind(method.Type)
		}) {
			t.Errorf("%s has no %s with %d arguments that returns %s", object.Kinds()[0], method.Name, arguments, resultKind(method.Type))
		}
		if method.Type.NumOut() > 0 {
			a.check(t, method.Type.Out(0), checked)
		}
	}
}
