package jxa

import (
	"fmt"
	"reflect"
	"sync"

	"github.com/dop251/goja"
)

// selector is a method of a Bridged type.
type selector struct {
	name        string
	function    reflect.Value
	takesScript bool
	// parameters are those that the script gives.
	parameters []reflect.Type
}

// afterUnlock is the result of a selector that must not hold the Mac's lock.
type afterUnlock func() Bridged

// voidAfterUnlock is afterUnlock for a selector without a result.
type voidAfterUnlock func()

// selectors holds a map by JXA name for each type, since a script sends tens of thousands.
var selectors sync.Map

// selectorOf is nil for a name that the object does not know.
func selectorOf(object Bridged, name string) *selector {
	if object == nil {
		return nil
	}
	class := reflect.TypeOf(object)
	known, ok := selectors.Load(class)
	if !ok {
		known, _ = selectors.LoadOrStore(class, selectorsOf(class))
	}
	return known.(map[string]*selector)[name]
}

func selectorsOf(class reflect.Type) map[string]*selector {
	all := map[string]*selector{}
	for method := range class.Methods() {
		one := &selector{name: method.Name, function: method.Func}
		// Only an initialism, as in URL, starts with a capital.
		if len(one.name) < 2 || one.name[1] >= 'a' {
			one.name = string(one.name[0]-'A'+'a') + one.name[1:]
		}
		for i := 1; i < method.Type.NumIn(); i++ {
			if parameter := method.Type.In(i); parameter == reflect.TypeFor[*Script]() {
				one.takesScript = true
			} else {
				one.parameters = append(one.parameters, parameter)
			}
		}
		all[one.name] = one
	}
	return all
}

func (s *Script) invoke(object Bridged, method *selector, arguments []goja.Value) goja.Value {
	if len(arguments) != len(method.parameters) {
		s.throw(fmt.Errorf("wrong number of arguments for selector %s", method.name))
	}
	if method.name == s.throws {
		s.throw(ErrCoercion)
	}
	in := append(make([]reflect.Value, 0, 4), reflect.ValueOf(object))
	if method.takesScript {
		in = append(in, reflect.ValueOf(s))
	}
	for i, argument := range arguments {
		in = append(in, s.toObjC(argument, method.parameters[i]))
	}
	var out []reflect.Value
	s.locked(func() { out = method.function.Call(in) })
	result := goja.Undefined()
	for _, value := range out {
		switch value.Type() {
		case reflect.TypeFor[afterUnlock]():
			result = s.fromObjC(reflect.ValueOf(value.Interface().(afterUnlock)()))
		case reflect.TypeFor[voidAfterUnlock]():
			value.Interface().(voidAfterUnlock)()
		case reflect.TypeFor[error]():
			if !value.IsNil() {
				s.Crash(fmt.Sprintf("uncaught Objective-C exception in %s: %v", method.name, value))
			}
		default:
			result = s.fromObjC(value)
		}
	}
	return result
}
