package jxa

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/dop251/goja"
)

// Bridged is an Objective-C object or class. Its exported methods are its selectors, under
// their JXA names with a capital: setTitle is SetTitle. They run with the Mac locked.
//
// Parameters and results can be bool, float64, int and uint (results reach the script as
// strings), string, *string and time.Time (NSString and NSDate, where nil and the zero time
// are nil), other Bridged values, and slices of those (NSArray). Parameters can also be
// *ErrorOut and Block, and a first one *Script. A result of type error raises an exception.
type Bridged interface {
	// Kinds names the object's class and its superclasses. For a class it starts with "+" and the name.
	Kinds() []string
}

// ErrorOut is an NSError ** parameter.
type ErrorOut struct{ target *wrapper }

// Fail fills in the error and returns false, for a selector to return.
func (o *ErrorOut) Fail(domain string, code int, description string) bool {
	o.target.value = &nsError{domain, code, description}
	return false
}

// Block is a JavaScript function. Calling it queues it until the script turns the run loop.
type Block func(arguments ...any)

// wrapper is what a script holds of an object. It is truthy even for nil.
type wrapper struct {
	script *Script
	value  Bridged
	isRef  bool
}

func (s *Script) wrap(value Bridged) goja.Value {
	return s.vm.NewDynamicObject(&wrapper{script: s, value: value})
}

func (s *Script) defineObjC() {
	maps.Copy(s.symbols, foundation())
	s.isNil = map[bool]goja.Value{}
	for _, answer := range []bool{false, true} {
		s.isNil[answer] = s.function(func(goja.FunctionCall) goja.Value { return s.vm.ToValue(answer) })
	}
	objc := s.object("import", func(name string) {
		if name == "CoreLocation" {
			s.symbols["CLLocation"] = locationClass{}
		} else if name == "PDFKit" {
			s.symbols["PDFDocument"] = pdfClass{}
		} else if name == "Vision" {
			s.symbols["VNRecognizeTextRequest"] = textRequestClass{}
			s.symbols["VNImageRequestHandler"] = handlerClass{}
		} else if name == "AppKit" || name == "Cocoa" {
			maps.Copy(s.symbols, appKit())
		} else if framework := s.host.Frameworks[name]; framework != nil {
			maps.Copy(s.symbols, framework(s))
		} else if name != "Foundation" && name != "stdlib" {
			s.throw(errors.New("nothing found to import"))
		}
	})
	s.set(objc, "unwrap", func(call goja.FunctionCall) goja.Value { return s.unwrap(call.Argument(0), false) })
	s.set(objc, "deepUnwrap", func(value goja.Value) goja.Value { return s.unwrap(value, true) })
	s.set(objc, "wrap", s.dollar)
	s.set(objc, "registerSubclass", s.registerSubclass)
	target := s.function(func(goja.FunctionCall) goja.Value { return nil }).(*goja.Object)
	global := s.vm.GlobalObject()
	s.set(global, "ObjC", objc)
	s.set(global, "Ref", func() goja.Value { return s.vm.NewDynamicObject(&wrapper{script: s, isRef: true}) })
	s.set(global, "$", s.vm.NewProxy(target, &goja.ProxyTrapConfig{
		Get: func(_ *goja.Object, name string, _ goja.Value) goja.Value {
			if name == "NSClassFromString" {
				return s.vm.ToValue(s.classFromString)
			}
			if symbol, ok := s.symbols[name]; ok {
				return s.fromObjC(reflect.ValueOf(symbol))
			}
			return goja.Undefined()
		},
		Apply: func(_ *goja.Object, _ goja.Value, arguments []goja.Value) goja.Value {
			return s.dollar(goja.FunctionCall{Arguments: arguments})
		},
	}))
}

func (s *Script) dollar(call goja.FunctionCall) goja.Value {
	if len(call.Arguments) == 0 {
		return s.wrap(nil)
	}
	return s.wrap(s.bridge(call.Argument(0)))
}

// Get runs a selector without arguments as soon as it is named.
func (w *wrapper) Get(name string) goja.Value {
	s := w.script
	switch name {
	case "isNil":
		return s.isNil[w.value == nil]
	case "js":
		return s.unwrap(s.wrap(w.value), false)
	case "toString":
		return s.vm.ToValue(func() string { return "[id]" })
	case "isKindOfClass":
		return s.vm.ToValue(w.isKindOfClass)
	case "respondsToSelector":
		return s.vm.ToValue(w.respondsToSelector)
	}
	if w.value == nil || name == "" || name == "kinds" {
		return goja.Undefined()
	}
	if name == "class" {
		return s.wrap(w.value)
	}
	method := selectorOf(w.value, name)
	if method == nil {
		return goja.Undefined()
	}
	if len(method.parameters) == 0 {
		return s.invoke(w.value, method, nil)
	}
	return s.function(func(call goja.FunctionCall) goja.Value { return s.invoke(w.value, method, call.Arguments) })
}

func (w *wrapper) isKindOfClass(class goja.Value) bool {
	if wanted := w.script.bridge(class); wanted != nil && w.value != nil {
		for _, kind := range w.value.Kinds() {
			if "+"+kind == wanted.Kinds()[0] {
				return true
			}
		}
	}
	return false
}

func (w *wrapper) respondsToSelector(name string) bool {
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == ':' })
	for i := 1; i < len(parts); i++ {
		parts[i] = capital(parts[i])
	}
	return len(parts) > 0 && w.Has(strings.Join(parts, ""))
}

func (w *wrapper) Set(name string, value goja.Value) bool {
	setter := selectorOf(w.value, "set"+capital(name))
	if setter == nil {
		w.script.throw(fmt.Errorf("%s cannot be set", name))
	}
	w.script.invoke(w.value, setter, []goja.Value{value})
	return true
}

func (w *wrapper) Has(name string) bool { return selectorOf(w.value, name) != nil }
func (*wrapper) Delete(string) bool     { return false }
func (*wrapper) Keys() []string         { return nil }

func (s *Script) fromObjC(value reflect.Value) goja.Value {
	if !value.IsValid() {
		return s.wrap(nil)
	}
	switch v := value.Interface().(type) {
	case bool:
		if s.numericBooleans {
			return s.vm.ToValue(s.vm.ToValue(v).ToInteger())
		}
		return s.vm.ToValue(v)
	case float64, map[string]float64: // a map stands for a struct
		return s.vm.ToValue(v)
	case int:
		return s.vm.ToValue(strconv.Itoa(v))
	case uint:
		return s.vm.ToValue(strconv.FormatUint(uint64(v), 10))
	}
	return s.wrap(box(value))
}

// box turns a Go value into an object, or nil.
func box(value reflect.Value) Bridged {
	if kind := value.Kind(); (kind == reflect.Pointer || kind == reflect.Interface || kind == reflect.Slice) && value.IsNil() {
		return nil
	}
	switch v := value.Interface().(type) {
	case Bridged:
		return v
	case string:
		return nsString(v)
	case *string:
		return nsString(*v)
	case int:
		return nsNumber(v)
	case time.Time:
		if v.IsZero() {
			return nil
		}
		return nsDate{v}
	}
	array := &nsArray{}
	for i := range value.Len() {
		array.items = append(array.items, box(value.Index(i)))
	}
	return array
}
