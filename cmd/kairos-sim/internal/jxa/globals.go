package jxa

import (
	_ "embed"
	"fmt"
	"strings"
	"time"

	"github.com/dop251/goja"
)

//go:embed date.js
var dateSource string

var localDates = goja.MustCompile("date.js", dateSource, true)

// Path is JXA's Path("/a/file").
type Path string

func (s *Script) defineGlobals() {
	vm := s.vm
	var reads time.Duration
	vm.SetTimeSource(func() time.Time {
		reads += time.Microsecond // a loop that waits for Date must end
		return s.Now().Add(reads)
	})
	s.nativeDate = vm.Get("Date")
	install, err := vm.RunProgram(localDates)
	if err != nil {
		panic(exit{137, "killed"}) // only an interrupt fails it
	}
	call, _ := goja.AssertFunction(install)
	_, _ = call(goja.Undefined(), vm.ToValue(func(millis int64) int {
		_, east := time.UnixMilli(millis).In(s.Began.Location()).Zone()
		return east * 1000
	}))

	s.set(vm.GlobalObject(), "delay", func(seconds float64) {
		s.locked(func() { s.Spend(time.Duration(seconds * float64(time.Second))) })
	})
	s.set(vm.GlobalObject(), "console", s.object("log", func(call goja.FunctionCall) goja.Value {
		var words []string
		for _, argument := range call.Arguments {
			words = append(words, argument.String())
		}
		fmt.Fprintln(&s.Stderr, strings.Join(words, " "))
		return goja.Undefined()
	}))
	s.set(vm.GlobalObject(), "Path", func(call goja.ConstructorCall) *goja.Object { return s.path(Path(call.Argument(0).String())) })
	s.set(vm.GlobalObject(), "Progress", vm.NewObject())
	s.quickenStringify()
	s.defineApplication()
	s.defineObjC()
}

func (s *Script) set(object *goja.Object, name string, value any) {
	if err := object.Set(name, value); err != nil {
		panic(err)
	}
}

func (s *Script) object(name string, value any) *goja.Object {
	object := s.vm.NewObject()
	s.set(object, name, value)
	return object
}

var pathMark = goja.NewSymbol("path")

// path has no members of its own, so that it turns into {} in JSON, as on a Mac.
func (s *Script) path(path Path) *goja.Object {
	object := s.vm.CreateObject(s.object("toString", func() string { return string(path) }))
	_ = object.SetSymbol(pathMark, string(path))
	return object
}
