package jxa

import (
	"errors"
	"slices"
	"strings"

	"github.com/dop251/goja"
)

// standardMember is what every app understands, or nil.
func (s *Script) standardMember(sp *specifier, name string) goja.Value {
	onTarget := func(do func(*specifier) goja.Value) goja.Value {
		return s.function(func(call goja.FunctionCall) goja.Value {
			if direct, ok := s.fromJS(call.Argument(0)).(*specifier); ok {
				return do(direct)
			}
			return do(sp)
		})
	}
	switch name {
	case "get":
		return onTarget(s.get)
	case "count":
		return onTarget(s.count)
	case "exists":
		return onTarget(s.exists)
	case "set":
		return s.vm.ToValue(func(value goja.Value) { s.assign(sp, s.fromJS(value)) })
	}
	if !sp.isApp() {
		return nil
	}
	app := sp.app
	switch name {
	case "running":
		return s.vm.ToValue(func() (running bool) {
			s.locked(func() { running = s.HasProcess(app.Key) })
			return running
		})
	case "id":
		return s.vm.ToValue(func() string { return app.BundleID })
	case "launch":
		return s.vm.ToValue(func() {
			var err error
			s.locked(func() { err = s.launchByEvent(app) })
			if err != nil {
				s.throw(err)
			}
		})
	case "activate":
		return s.vm.ToValue(func() { s.locked(func() { s.launch(app) }) })
	case "quit":
		return s.vm.ToValue(func() { s.quit(app) })
	case "make":
		return s.vm.ToValue(func(params goja.Value) goja.Value { return s.make(sp, s.record(params)) })
	}
	return nil
}

func (s *Script) quit(app *Application) {
	s.locked(func() {
		s.Mac.Stats.AppleEvents++
		s.Spend(eventCost)
		s.Quit(app.Key)
		if app.Quit != nil {
			app.Quit()
		}
	})
}

func (s *Script) exists(sp *specifier) goja.Value {
	return s.send(sp.app, func(e *Event) (any, error) {
		value, err := e.resolve(sp)
		if errors.Is(err, ErrNoSuchObject) || errors.Is(err, ErrBadIndex) {
			return false, nil
		}
		items, isMany := value.(many)
		return value != nil && (!isMany || len(items) > 0), err
	})
}

func (s *Script) push(collection *specifier, value goja.Value) goja.Value {
	fresh, ok := s.fromJS(value).(*specifier)
	if !ok || fresh.form != formNew || collection.form != formElements {
		s.throw(ErrCoercion)
	}
	return s.send(collection.app, func(e *Event) (any, error) {
		object, err := e.create(fresh.class, collection.parent, fresh.value.(Record), Record{"pushed": true, "onto": collection.name})
		if err == nil && object != nil {
			fresh.form = formObject
			fresh.object = object
		}
		return 1, err
	})
}

func (s *Script) make(app *specifier, params Record) goja.Value {
	name, _ := params["new"].(string)
	at := slices.IndexFunc(app.app.Classes, func(c *Class) bool { return strings.EqualFold(c.Name, strings.ReplaceAll(name, " ", "")) })
	if at < 0 {
		s.throw(ErrCoercion)
	}
	in, given := params["at"].(*specifier)
	if !given {
		in = app
	}
	if in.form == formElements {
		in = in.parent
		params["atElements"] = true
	}
	properties, _ := params["withProperties"].(Record)
	for _, handled := range []string{"new", "at", "withProperties"} {
		delete(params, handled)
	}
	return s.send(app.app, func(e *Event) (any, error) { return e.create(app.app.Classes[at], in, properties, params) })
}

func (e *Event) create(class *Class, in *specifier, properties, params Record) (made Object, err error) {
	container, err := e.resolve(in)
	if err != nil {
		return nil, err
	}
	parent, single := container.(Object)
	if !single {
		return nil, ErrNotSingle
	}
	if class.Make == nil {
		return nil, ErrHandlerFailed
	}
	for name := range properties {
		if _, known := class.Properties[name]; !known {
			return nil, ErrCoercion
		}
	}
	if _, err := e.resolveAll([]any{properties, params}); err != nil {
		return nil, err
	}
	err = e.Write(in.app.Key, func() (err error) {
		made, err = class.Make(e, parent, properties, params)
		return err
	})
	return made, err
}
