// Package rawjson edits JSON whose type belongs to another agent, keeping its order.
package rawjson

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"kairos/shared/list"
)

// Of encodes one of Kairos' own values, compactly and with <, > and & as they are.
// Only a mistake in a type can make that fail, so it panics.
func Of(value any) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(fmt.Sprintf("encoding %T: %v", value, err))
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

// Hash is a short fingerprint of the values' JSON.
func Hash(values ...any) string {
	sum := sha256.Sum256(Of(values))
	return base64.RawURLEncoding.EncodeToString(sum[:12])
}

// Field is one member of an object.
type Field struct {
	Name  string
	Value json.RawMessage
}

// Object is a JSON object with its members in order.
type Object []Field

// ParseObject splits an object into its members.
func ParseObject(data []byte) (Object, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	if open, err := decoder.Token(); err != nil || open != json.Delim('{') {
		return nil, errors.New("not a JSON object")
	}
	object := Object{}
	for decoder.More() {
		token, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		name, _ := token.(string)
		field := Field{Name: name}
		if err := decoder.Decode(&field.Value); err != nil {
			return nil, err
		}
		object = append(object, field)
	}
	return object, nil
}

// Get returns a member's value, or nil.
func (o Object) Get(name string) json.RawMessage {
	for _, field := range o {
		if field.Name == name {
			return field.Value
		}
	}
	return nil
}

// With returns a copy in which the member has this value; a new member comes last.
func (o Object) With(name string, value json.RawMessage) Object {
	changed := slices.Clone(o)
	if at := slices.IndexFunc(o, func(f Field) bool { return f.Name == name }); at >= 0 {
		changed[at].Value = value
		return changed
	}
	return append(changed, Field{name, value})
}

// Without returns a copy that lacks these members.
func (o Object) Without(names ...string) Object {
	return list.Drop(o, func(f Field) bool { return slices.Contains(names, f.Name) })
}

// JSON joins the members again.
func (o Object) JSON() json.RawMessage {
	out := []byte{'{'}
	for i, field := range o {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(append(out, Of(field.Name)...), ':'), field.Value...)
	}
	return append(out, '}')
}

// Merge returns the object base with the members of the struct extra.
func Merge(base json.RawMessage, extra any) json.RawMessage {
	object, _ := ParseObject(base)
	more, _ := ParseObject(Of(extra))
	for _, field := range more {
		object = object.With(field.Name, field.Value)
	}
	return object.JSON()
}

// Items splits an array. It returns false for anything else.
func Items(value json.RawMessage) (items []json.RawMessage, ok bool) {
	ok = bytes.HasPrefix(value, []byte("[")) && json.Unmarshal(value, &items) == nil
	return items, ok
}

// Text decodes a string. It returns false for anything else.
func Text(value json.RawMessage) (text string, ok bool) {
	ok = bytes.HasPrefix(value, []byte(`"`)) && json.Unmarshal(value, &text) == nil
	return text, ok
}

// Children returns value with edit applied to each item of an array or member of an object.
// An item has no name.
func Children(value json.RawMessage, edit func(name string, child json.RawMessage) json.RawMessage) json.RawMessage {
	if items, ok := Items(value); ok {
		for i := range items {
			items[i] = edit("", items[i])
		}
		return Of(items)
	}
	if !bytes.HasPrefix(value, []byte("{")) {
		return value
	}
	object, _ := ParseObject(value)
	for i, field := range object {
		object[i].Value = edit(field.Name, field.Value)
	}
	return object.JSON()
}

// Strings returns value with edit applied to every string in it, at any depth.
func Strings(value json.RawMessage, edit func(string) string) json.RawMessage {
	if text, ok := Text(value); ok {
		return Of(edit(text))
	}
	return Children(value, func(_ string, child json.RawMessage) json.RawMessage { return Strings(child, edit) })
}
