package tool

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"kairos/shared/policy/access"
	"kairos/shared/text/rawjson"
)

// Type is the JSON type of an argument.
type Type string

// The types that arguments can have.
const (
	String  Type = "string"
	Integer Type = "integer"
	Boolean Type = "boolean"
	Array   Type = "array"
)

// Param is one argument. It comes from a struct field of type string, int, bool, []string,
// a pointer to one (where absent differs from zero) or a list of structs, with these tags:
//
//	json:"name"     help:"what a model must know"
//	default:"20"    enum:"this,future,all" ($apps stands for the apps' names)
//	min:"1"         max:"50" (of a number, or the length of a list)
//	is:"required,text"
//
// The words of is: required; text (to be written as it is: not trimmed, and "" counts);
// match (like text, but only compared, so "null" is fine); clamped (a number is moved into
// its bounds instead of refused); nullclears (null adds the name to the argument clear); search
// (read by search.Parse, with the operators that the tag operators:"from:,is:unread" adds);
// minutes (a number that may also be given as 1h30); percent (one that may end in %).
// An argument named limit is always clamped.
type Param struct {
	Name       string          `json:"name"`
	Type       Type            `json:"type"`
	Help       string          `json:"help,omitempty"`
	Default    json.RawMessage `json:"default,omitempty"`
	Enum       []string        `json:"enum,omitempty"`
	Min        int             `json:"min,omitempty"`
	Max        int             `json:"max,omitempty"`
	Minutes    bool            `json:"minutes,omitempty"`
	Percent    bool            `json:"percent,omitempty"`
	Required   bool            `json:"required,omitempty"`
	Text       bool            `json:"text,omitempty"`
	Match      bool            `json:"match,omitempty"`
	Clamped    bool            `json:"clamped,omitempty"`
	NullClears bool            `json:"null_clears,omitempty"`
	Search     bool            `json:"search,omitempty"`
	Operators  []string        `json:"operators,omitempty"`
	// Item is the schema of the items of a list of objects.
	Item json.RawMessage `json:"item,omitempty"`
}

// itemSchema is implemented by a struct that can be the item of a list argument.
type itemSchema interface{ Schema() json.RawMessage }

func paramsOf(arguments reflect.Type) []Param {
	params := []Param{}
	for _, field := range reflect.VisibleFields(arguments) {
		if !field.Anonymous && field.IsExported() {
			params = append(params, paramOf(field))
		}
	}
	return params
}

func paramOf(field reflect.StructField) Param {
	p := Param{Help: field.Tag.Get("help")}
	p.Name, _, _ = strings.Cut(field.Tag.Get("json"), ",")
	p.Min, _ = strconv.Atoi(field.Tag.Get("min"))
	p.Max, _ = strconv.Atoi(field.Tag.Get("max"))
	if enum := field.Tag.Get("enum"); enum != "" {
		p.Enum = strings.Split(strings.ReplaceAll(enum, "$apps", strings.Join(access.Apps, ",")), ",")
	}
	if operators := field.Tag.Get("operators"); operators != "" {
		p.Operators = strings.Split(operators, ",")
	}
	flags := map[string]*bool{"required": &p.Required, "text": &p.Text, "match": &p.Match, "clamped": &p.Clamped, "nullclears": &p.NullClears, "search": &p.Search, "minutes": &p.Minutes, "percent": &p.Percent}
	for word := range strings.FieldsFuncSeq(field.Tag.Get("is"), func(r rune) bool { return r == ',' }) {
		*flags[word] = true
	}
	if p.Name == "limit" {
		p.Min = 1
		p.Clamped = true
	}
	goType := field.Type
	if goType.Kind() == reflect.Pointer {
		goType = goType.Elem()
	}
	p.Type = map[reflect.Kind]Type{reflect.String: String, reflect.Int: Integer, reflect.Bool: Boolean, reflect.Slice: Array}[goType.Kind()]
	if p.Type == "" {
		panic(fmt.Sprintf("argument %s has the unsupported type %s", p.Name, goType))
	}
	if p.Type == Array && goType.Elem().Kind() != reflect.String {
		p.Item = reflect.Zero(goType.Elem()).Interface().(itemSchema).Schema()
	}
	if value, ok := field.Tag.Lookup("default"); ok {
		p.Default = json.RawMessage(value)
		if p.Type == String {
			p.Default = rawjson.Of(value)
		}
	}
	return p
}

type schema struct {
	Type        Type            `json:"type"`
	Description string          `json:"description,omitempty"`
	Enum        []string        `json:"enum,omitempty"`
	Items       json.RawMessage `json:"items,omitempty"`
	Default     json.RawMessage `json:"default,omitempty"`
	Properties  json.RawMessage `json:"properties,omitempty"`
	Required    []string        `json:"required,omitempty"`
}

// Schema is the tool's input schema: one plain type per property, which every client accepts.
func (d Def) Schema() json.RawMessage {
	root := schema{Type: "object"}
	var properties rawjson.Object
	for _, p := range d.Params {
		property := schema{Type: p.Type, Description: p.Help, Enum: p.Enum, Default: p.Default, Items: p.Item}
		if p.Type == Array && p.Item == nil {
			property.Items = rawjson.Of(schema{Type: String, Enum: p.Enum})
			property.Enum = nil
		}
		properties = append(properties, rawjson.Field{Name: p.Name, Value: rawjson.Of(property)})
		if p.Required {
			root.Required = append(root.Required, p.Name)
		}
	}
	root.Properties = properties.JSON()
	return rawjson.Of(root)
}
