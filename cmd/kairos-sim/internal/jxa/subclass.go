package jxa

import (
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/dop251/goja"
)

// subclass is a class that a script registered.
type subclass struct {
	name    string
	methods map[string]goja.Callable
}

func (c *subclass) Kinds() []string { return []string{"+" + c.name} }
func (c *subclass) Alloc() Bridged  { return &instance{c} }

type instance struct{ class *subclass }

func (i *instance) Kinds() []string { return []string{i.class.name, "NSObject"} }
func (i *instance) Init() Bridged   { return i }

// registerSubclass knows only actions: methods that take one object and return nothing.
func (s *Script) registerSubclass(definition *goja.Object) {
	class := &subclass{name: definition.Get("name").String(), methods: map[string]goja.Callable{}}
	if s.symbols[class.name] != nil {
		s.throw(errors.New("a class of that name exists"))
	}
	methods := definition.Get("methods").ToObject(s.vm)
	for _, selector := range methods.Keys() {
		method := methods.Get(selector).ToObject(s.vm)
		implementation, isFunction := goja.AssertFunction(method.Get("implementation"))
		isAction := method.Get("types") != nil && reflect.DeepEqual(method.Get("types").Export(), []any{"void", []any{"id"}})
		if !isFunction || !isAction || strings.Index(selector, ":") != len(selector)-1 {
			s.throw(errors.New("only methods of the types ['void', ['id']] are simulated"))
		}
		class.methods[selector] = implementation
	}
	s.symbols[class.name] = class
}

// perform calls a script's method. An exception in it vanishes, as on a Mac.
func (s *Script) perform(target *instance, selector string, argument Bridged) {
	method := target.class.methods[selector]
	if method == nil {
		s.Crash("unrecognized selector " + selector + " sent to an instance of " + target.class.name)
	}
	_, _ = method(goja.Undefined(), s.wrap(argument))
}

const dataAvailable = "NSFileHandleDataAvailableNotification"

type observer struct {
	target         *instance
	selector, name string
}

type notificationCenter struct{}

func (notificationCenter) Kinds() []string          { return []string{"+NSNotificationCenter"} }
func (c notificationCenter) DefaultCenter() Bridged { return c }
func (notificationCenter) AddObserverSelectorNameObject(s *Script, target *instance, selector, name string, _ Bridged) {
	s.observers = append(s.observers, observer{target, selector, name})
}

type notification struct{}

func (notification) Kinds() []string { return []string{"NSNotification"} }

func (s *Script) post(name string) {
	for _, one := range slices.Clone(s.observers) {
		if one.name == name {
			s.perform(one.target, one.selector, notification{})
		}
	}
}

// WaitForDataInBackgroundAndNotify gives one notification, and must then be sent again.
func (fileHandle) WaitForDataInBackgroundAndNotify(s *Script) afterUnlock {
	return func() Bridged {
		if s.awaitedInput == nil {
			s.awaitedInput = s.NextInput()
		}
		return nil
	}
}
