package jxa

import (
	"reflect"
	"time"

	"github.com/dop251/goja"
)

// RichText is an Object that has elements, and reaches a script as a string when it is fetched.
type RichText interface {
	Object
	PlainText() string
}

// toJS converts a value of app. Apple Events carry whole seconds.
func (s *Script) toJS(app *Application, value any) goja.Value {
	switch v := value.(type) {
	case nil:
		return goja.Null()
	case goja.Value:
		return v
	case string, bool, int, float64:
		return s.vm.ToValue(v)
	case time.Time:
		if v.IsZero() {
			return goja.Null()
		}
		return s.date(v.Truncate(time.Second))
	case Path:
		return s.path(v)
	case RichText:
		return s.vm.ToValue(v.PlainText())
	case Object:
		if pointer := reflect.ValueOf(v); pointer.Kind() == reflect.Pointer && pointer.IsNil() {
			return goja.Null()
		}
		return s.proxy(&specifier{app: app, form: formObject, object: v})
	case Record:
		object := s.vm.NewObject()
		for name, member := range v {
			s.set(object, name, s.toJS(app, member))
		}
		return object
	}
	list := reflect.ValueOf(value)
	if list.Kind() != reflect.Slice {
		return s.vm.ToValue(value)
	}
	items := make([]any, list.Len())
	for i := range items {
		items[i] = s.toJS(app, list.Index(i).Interface())
	}
	return s.vm.NewArray(items...)
}

func (s *Script) date(t time.Time) goja.Value {
	date, _ := s.vm.New(s.nativeDate, s.vm.ToValue(t.UnixMilli()))
	return date
}

// fromJS leaves specifiers as they are, for the event to resolve.
func (s *Script) fromJS(value goja.Value) any {
	object, ok := value.(*goja.Object)
	if !ok {
		if whole, ok := value.Export().(int64); ok {
			return int(whole)
		}
		return value.Export()
	}
	if sp := s.specifiers[object]; sp != nil {
		return sp
	}
	if path := object.GetSymbol(pathMark); path != nil {
		return Path(path.String())
	}
	switch object.ClassName() {
	case "Date":
		return object.Export()
	case "Array":
		items := []any{}
		s.vm.ForOf(object, func(item goja.Value) bool {
			items = append(items, s.fromJS(item))
			return true
		})
		return items
	}
	record := Record{}
	for _, name := range object.Keys() {
		if goja.IsUndefined(object.Get(name)) {
			s.throw(ErrCoercion)
		}
		record[name] = s.fromJS(object.Get(name))
	}
	return record
}

func (s *Script) record(value goja.Value) Record {
	if goja.IsUndefined(value) {
		return Record{}
	}
	record, ok := s.fromJS(value).(Record)
	if !ok {
		s.throw(ErrCoercion)
	}
	return record
}
