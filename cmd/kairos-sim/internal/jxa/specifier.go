package jxa

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"
)

type form int

const (
	formObject   form = iota // a reference that the app handed out, or the app itself
	formNew                  // app.Note({...}) before its push
	formIt                   // ObjectSpecifier(), inside a _match
	formProperty             // .name
	formElements             // .notes
	formIndex
	formKey // byId, byName
	formRange
	formWhose
)

// specifier names something without fetching it. Nothing is checked until an event is sent.
type specifier struct {
	app    *Application
	parent *specifier
	form   form
	name   string
	// value is the id, name, index, first index, filter or new object's properties.
	value  any
	last   int
	object Object
	class  *Class
}

func (sp *specifier) child(f form, name string, value any) *specifier {
	return &specifier{app: sp.app, parent: sp, form: f, name: name, value: value}
}

func (sp *specifier) isCollection() bool {
	return sp.form == formElements || sp.form == formRange || sp.form == formWhose
}

func (sp *specifier) isApp() bool { return sp.form == formObject && sp.object == sp.app.Root }

// Describer is an Object that knows the text of Automation.getDisplayString after the application.
type Describer interface{ Describe() string }

func (sp *specifier) String() string {
	literal, _ := json.Marshal(sp.value)
	switch sp.form {
	case formObject, formNew, formIt:
		text := fmt.Sprintf("Application(%q)", sp.app.Name)
		if described, ok := sp.object.(Describer); ok {
			text += described.Describe()
		}
		return text
	case formProperty, formElements:
		return sp.parent.String() + "." + sp.name
	case formIndex:
		return fmt.Sprintf("%s.at(%s)", sp.parent, literal)
	case formKey:
		return fmt.Sprintf("%s.by%s(%s)", sp.parent, capital(sp.name), literal)
	case formRange:
		return fmt.Sprintf("%s.slice(%s, %d)", sp.parent, literal, sp.last)
	}
	return fmt.Sprintf("%s.whose(%s)", sp.parent, literal)
}

func capital(name string) string { return strings.ToUpper(name[:1]) + name[1:] }

func (s *Script) function(run func(goja.FunctionCall) goja.Value) goja.Value {
	return s.vm.ToValue(run)
}

func (s *Script) proxy(sp *specifier) goja.Value {
	target := s.function(func(goja.FunctionCall) goja.Value { return nil }).(*goja.Object)
	object := s.vm.ToValue(s.vm.NewProxy(target, &goja.ProxyTrapConfig{
		Get: func(_ *goja.Object, name string, _ goja.Value) goja.Value { return s.member(sp, name) },
		GetIdx: func(_ *goja.Object, index int, _ goja.Value) goja.Value {
			return s.proxy(sp.child(formIndex, "", index))
		},
		Set: func(_ *goja.Object, name string, value, _ goja.Value) bool {
			if name != "includeStandardAdditions" && name != "strictPropertyScope" {
				s.assign(sp.child(formProperty, name, nil), s.fromJS(value))
			}
			return true
		},
		Apply: func(*goja.Object, goja.Value, []goja.Value) goja.Value { return s.get(sp) },
	})).(*goja.Object)
	s.specifiers[object] = sp
	return object
}

func (s *Script) member(sp *specifier, name string) goja.Value {
	switch name {
	case "toJSON", "then", "valueOf":
		return goja.Undefined()
	case "toString":
		return s.vm.ToValue(func() string { return "[object ObjectSpecifier]" })
	}
	if sp.form == formIt {
		return s.proxy(sp.child(formProperty, name, nil))
	}
	if sp.isCollection() {
		if member := s.collectionMember(sp, name); member != nil {
			return member
		}
	}
	if member := s.standardMember(sp, name); member != nil {
		return member
	}
	if command, ok := sp.app.Commands[name]; ok {
		return s.function(func(call goja.FunctionCall) goja.Value { return s.command(sp, command, call) })
	}
	if at := slices.IndexFunc(sp.app.Classes, func(c *Class) bool { return capital(c.Name) == name }); at >= 0 && sp.isApp() {
		return s.vm.ToValue(func(call goja.ConstructorCall) *goja.Object {
			return s.proxy(&specifier{app: sp.app, form: formNew, class: sp.app.Classes[at], value: s.record(call.Argument(0))}).(*goja.Object)
		})
	}
	if sp.app.hasElements(name) {
		return s.proxy(sp.child(formElements, name, nil))
	}
	known := slices.ContainsFunc(sp.app.Classes, func(c *Class) bool { _, ok := c.Properties[name]; return ok })
	if sp.isCollection() && !known && name != "properties" && name != "class" {
		return s.proxy(sp.child(formKey, "name", name))
	}
	return s.proxy(sp.child(formProperty, name, nil))
}

func (s *Script) collectionMember(sp *specifier, name string) goja.Value {
	picker := func(f form, key string) goja.Value {
		return s.function(func(call goja.FunctionCall) goja.Value { return s.proxy(sp.child(f, key, s.fromJS(call.Argument(0)))) })
	}
	if index, err := strconv.Atoi(name); err == nil {
		return s.proxy(sp.child(formIndex, "", index))
	}
	switch name {
	case "length":
		return s.count(sp)
	case "at":
		return picker(formIndex, "")
	case "byId":
		return picker(formKey, "id")
	case "byName":
		return picker(formKey, "name")
	case "whose":
		return picker(formWhose, "")
	case "slice":
		return s.vm.ToValue(func(first, last int) goja.Value {
			slice := sp.child(formRange, "", first)
			slice.last = last
			return s.proxy(slice)
		})
	case "push":
		return s.function(func(call goja.FunctionCall) goja.Value { return s.push(sp, call.Argument(0)) })
	}
	return nil
}
