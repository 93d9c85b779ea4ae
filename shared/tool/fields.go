package tool

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
)

// Field is one value that a result can hold.
type Field struct {
	// Path leads to it from the top, as in events[].title. {} stands for any name of a map.
	Path string
	// Kind is text, number or boolean; or any, for JSON that is passed on as it came.
	Kind string
}

// Fields lists every value that a result type puts into JSON, in order.
func Fields(result reflect.Type) []Field { return fieldsOf("", result, nil) }

func fieldsOf(path string, of reflect.Type, enclosing []reflect.Type) []Field {
	if of.Kind() == reflect.Pointer {
		return fieldsOf(path, of.Elem(), enclosing)
	}
	encodesItself := of.Implements(reflect.TypeFor[json.Marshaler]())
	if encodesItself || slices.Contains(enclosing, of) {
		return []Field{{path, "any"}}
	}
	switch of.Kind() {
	case reflect.Slice, reflect.Array:
		return fieldsOf(path+"[]", of.Elem(), enclosing)
	case reflect.Map:
		return fieldsOf(path+"{}", of.Elem(), enclosing)
	case reflect.Struct:
		return structFields(path, of, append(enclosing, of))
	case reflect.String:
		return []Field{{path, "text"}}
	case reflect.Bool:
		return []Field{{path, "boolean"}}
	case reflect.Interface:
		return []Field{{path, "any"}}
	default:
		return []Field{{path, "number"}}
	}
}

func structFields(path string, of reflect.Type, enclosing []reflect.Type) []Field {
	var fields []Field
	for field := range of.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case field.Anonymous && name == "":
			fields = append(fields, fieldsOf(path, field.Type, enclosing)...)
		case name != "-" && (field.IsExported() || field.Anonymous):
			member := strings.TrimPrefix(path+"."+cmp.Or(name, field.Name), ".")
			fields = append(fields, fieldsOf(member, field.Type, enclosing)...)
		}
	}
	return fields
}

func aboutOtherItems(result reflect.Type) []string {
	if result.Kind() != reflect.Struct {
		return nil
	}
	var names []string
	for _, field := range reflect.VisibleFields(result) {
		if field.Tag.Get("about") == "other items" {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			names = append(names, name)
		}
	}
	return names
}
