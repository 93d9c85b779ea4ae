package jxa

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/dop251/goja"
)

func (s *Script) defineApplication() {
	application := s.vm.ToValue(func(call goja.ConstructorCall) *goja.Object {
		name := call.Argument(0).String()
		for _, app := range s.host.Applications {
			if strings.EqualFold(name, app.Name) || strings.EqualFold(name, app.BundleID) || strings.HasSuffix(name, "/"+app.Name+".app") {
				return s.proxy(&specifier{app: app, object: app.Root}).(*goja.Object)
			}
			if call.Argument(0).Export() == int64(processID(app.Key)) {
				process := *app
				process.byProcess = true
				return s.proxy(&specifier{app: &process, object: app.Root}).(*goja.Object)
			}
		}
		s.throw(errors.New("Application can't be found.")) //nolint:staticcheck // Apple's words
		return nil
	}).(*goja.Object)
	s.set(application, "currentApplication", s.standardAdditions)
	global := s.vm.GlobalObject()
	s.set(global, "Application", application)
	s.set(global, "ObjectSpecifier", func() goja.Value { return s.proxy(&specifier{form: formIt}) })
	s.set(global, "Automation", s.object("getDisplayString", func(value goja.Value) string {
		if sp, ok := s.fromJS(value).(*specifier); ok {
			return sp.String()
		}
		return value.String()
	}))
}

// send delivers one Apple Event: it waits for the app, launches it and needs the permission.
func (s *Script) send(app *Application, handle func(*Event) (any, error)) goja.Value {
	var result any
	var err error
	s.locked(func() {
		defer func() {
			if s.Overdue() {
				s.LeaveBusy(app.Key)
			}
		}()
		s.Mac.Stats.AppleEvents++
		s.WaitFor(app.Key)
		if err = s.launchByEvent(app); err != nil {
			return
		}
		began := s.Spent()
		defer func() {
			s.Mac.CountBusy(app.Key, s.Spent()-began)
			s.Mac.Stats.LongestEventMS = max(s.Mac.Stats.LongestEventMS, (s.Spent() - began).Milliseconds())
		}()
		s.Spend(eventCost)
		if s.Prompt(app.Key, "NSAppleEventsUsageDescription") || s.Mac.On("stall."+app.Key) {
			s.Hang()
		} else if s.Mac.Switch("permission."+app.Key) != "granted" {
			err = ErrNotPermitted
		} else {
			result, err = handle(&Event{Script: s})
		}
		s.letUserQuit(app)
	})
	if err != nil {
		s.throw(err)
	}
	return s.toJS(app, result)
}

// letUserQuit leaves nothing lingering, which would spare the script the launch by its next event.
func (s *Script) letUserQuit(app *Application) {
	if !s.Mac.On("quit-during-read." + app.Key) {
		return
	}
	s.Mac.Put("quit-during-read."+app.Key, "false")
	s.Mac.Put("running."+app.Key, "false")
	if app.Quit != nil {
		app.Quit()
	}
}

func (s *Script) launchByEvent(app *Application) error {
	if s.IsLingering(app.Key) {
		return ErrQuit
	}
	staysClosed := app.byProcess || (app.StaysClosed != nil && app.StaysClosed())
	if staysClosed && !s.Mac.On("running."+app.Key) {
		return ErrNotRunning
	}
	s.launch(app)
	return nil
}

func (s *Script) launch(app *Application) {
	if !s.Mac.On("running." + app.Key) {
		s.Mac.Put("running."+app.Key, "true")
		s.Mac.Stats.AppsOpened++
		s.Spend(launchCost)
	}
}

func (s *Script) get(sp *specifier) goja.Value {
	return s.send(sp.app, func(e *Event) (any, error) {
		value, err := e.resolve(sp)
		if items, ok := value.(many); ok && sp.isCollection() {
			e.Spend(time.Duration(len(items)) * referenceCost)
		}
		return value, err
	})
}

func (s *Script) count(sp *specifier) goja.Value {
	return s.send(sp.app, func(e *Event) (any, error) {
		value, err := e.resolve(sp)
		items, _ := value.(many)
		e.Spend(time.Duration(len(items)) * countCost)
		return len(items), err
	})
}

func (s *Script) assign(sp *specifier, value any) {
	if sp.parent.form == formNew {
		sp.parent.value.(Record)[sp.name] = value
		return
	}
	s.send(sp.app, func(e *Event) (any, error) {
		target, err := e.resolve(sp.parent)
		if err == nil {
			value, err = e.resolveAll(value)
		}
		if err != nil {
			return nil, err
		}
		return e.each(target, columnCost, func(o Object) (any, error) {
			property := o.Class().Properties[sp.name]
			if property.Set == nil {
				return nil, ErrNotModifiable
			}
			return nil, s.Write(sp.app.Key, func() error { return property.Set(e, o, value) })
		})
	})
}

func (s *Script) command(sp *specifier, command Command, call goja.FunctionCall) goja.Value {
	var direct any = sp
	arguments := call.Arguments
	if sp.isApp() {
		direct = nil
		if len(arguments) > 0 {
			if first := s.fromJS(arguments[0]); !isRecord(first) {
				direct = first
				arguments = arguments[1:]
			}
		}
	}
	params := s.record(goja.FunctionCall{Arguments: arguments}.Argument(0))
	for name := range params {
		if !slices.Contains(command.Parameters, name) {
			s.throw(&Error{-1701, "Some parameter is missing or unknown."})
		}
	}
	return s.send(sp.app, func(e *Event) (result any, err error) {
		if direct, err = e.resolveAll(direct); err != nil {
			return nil, err
		}
		if _, err = e.resolveAll(params); err != nil {
			return nil, err
		}
		if !command.Writes {
			return command.Run(e, direct, params)
		}
		err = s.Write(sp.app.Key, func() (err error) {
			result, err = command.Run(e, direct, params)
			return err
		})
		return result, err
	})
}

func isRecord(value any) bool {
	_, ok := value.(Record)
	return ok
}
