package tool

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"kairos/shared/dates"
	"kairos/shared/fault"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
)

// The size limits, in bytes.
const (
	MaxText    = 1 << 20
	MaxRequest = 4 << 20
)

// ErrTooLarge refuses a request above MaxRequest.
var ErrTooLarge = fault.New(fault.InvalidInput, "The request is larger than the limit of 4 MB.").WithFix("Send less at a time.")

// Arguments are a call's arguments in their one canonical form.
type Arguments struct {
	// Selection stays in JSON too. AsksOverLimit is set by the argument over_limit.
	Selection     string
	AsksOverLimit bool
	// JSON is for the tool itself: valid, in declared order and with defaults.
	JSON json.RawMessage
	// The front handles these.
	Cursor, Key, Confirmation string
	Fresh                     bool
}

// Normalise accepts what clients really send, and refuses the rest by name.
func (d Def) Normalise(raw json.RawMessage) (Arguments, error) {
	given, err := d.members(raw)
	if err != nil {
		return Arguments{}, err
	}
	var normal rawjson.Object
	for _, p := range d.Params {
		value, err := p.normalise(given.Get(p.Name), d.Writes())
		if err != nil {
			return Arguments{}, err
		}
		if value == nil {
			value = p.Default
		}
		if value == nil && p.Required {
			return Arguments{}, fault.New(fault.InvalidInput, "%s needs the argument %s.", fault.Term(d.Name), fault.Term(p.Name)).WithFix("For example: %s", d.Example)
		}
		if value != nil {
			normal = append(normal, rawjson.Field{Name: p.Name, Value: value})
		}
	}
	for _, p := range d.Params {
		if p.NullClears && isNull(given.Get(p.Name)) {
			cleared, _ := rawjson.Items(normal.Get("clear"))
			normal = normal.With("clear", rawjson.Of(append(cleared, rawjson.Of(p.Name))))
		}
	}
	args := Arguments{JSON: normal.Without("cursor", "key", "confirmation", "fresh", "over_limit").JSON()}
	args.Fresh = string(normal.Get("fresh")) == "true"
	args.AsksOverLimit = normal.Get("over_limit") != nil
	args.Selection, _ = rawjson.Text(normal.Get("selection"))
	args.Cursor, _ = rawjson.Text(normal.Get("cursor"))
	args.Key, _ = rawjson.Text(normal.Get("key"))
	args.Confirmation, _ = rawjson.Text(normal.Get("confirmation"))
	return args, nil
}

func (d Def) members(raw json.RawMessage) (rawjson.Object, error) {
	if len(raw) > MaxRequest {
		return nil, ErrTooLarge
	}
	raw = bytes.TrimSpace(raw)
	if inner, ok := rawjson.Text(raw); ok {
		raw = bytes.TrimSpace([]byte(inner))
	}
	if len(raw) == 0 || isNull(raw) {
		return nil, nil
	}
	given, err := rawjson.ParseObject(raw)
	if err != nil || !json.Valid(raw) {
		return nil, fault.New(fault.InvalidInput, "The arguments are not a JSON object.").WithFix("For example: %s", d.Example)
	}
	given = d.withOperatorsAsArguments(d.withSynonyms(given))
	var valid []string
	for _, p := range d.Params {
		valid = append(valid, p.Name)
	}
	for i, field := range given {
		if !slices.Contains(valid, field.Name) {
			return nil, fault.New(fault.InvalidInput, d.Name+" has no argument %s.", safetext.Quote(field.Name)).
				WithFix("Its arguments are: %s.%s", strings.Join(valid, ", "), fault.Term(strings.TrimRight(" "+d.Otherwise, " ")))
		}
		if given[:i].Get(field.Name) != nil {
			return nil, fault.New(fault.InvalidInput, "The argument %s is given twice.", field.Name)
		}
	}
	return given, nil
}

func isNull(value json.RawMessage) bool { return string(value) == "null" }

// normalise returns nil for an absent value.
func (p Param) normalise(value json.RawMessage, writes bool) (json.RawMessage, error) {
	if value == nil || isNull(value) {
		return nil, nil
	}
	text, isText := rawjson.Text(value)
	isBlank := isText && strings.TrimSpace(text) == ""
	blankCounts := p.Type == String && (p.Text || p.Match)
	if isBlank && !blankCounts {
		return nil, nil
	}
	if writes && !p.Match && strings.TrimSpace(text) == "null" {
		return nil, fault.New(fault.InvalidInput, `%s is the text "null", which would be written as it is.`, fault.Term(p.Name)).
			WithFix(`Leave the argument out. To empty a field, name it in clear, as in "clear": ["%s"].`, p.Name)
	}
	convert := map[Type]func(json.RawMessage) (json.RawMessage, error){String: p.text, Integer: p.integer, Boolean: boolean, Array: p.list}
	normal, err := convert[p.Type](value)
	if err != nil {
		refusal := fault.New(fault.InvalidInput, p.Name+" "+err.Error()+"; it is %s.", safetext.Line(string(value), 60))
		if p.Enum != nil {
			refusal = refusal.WithFix("Use one of: %s.", strings.Join(p.Enum, ", "))
		}
		return nil, refusal
	}
	return normal, nil
}

// scalar is a string's text, or a number or boolean as it was spelled.
func scalar(value json.RawMessage) (string, bool) {
	if text, ok := rawjson.Text(value); ok {
		return text, true
	}
	return string(value), value[0] != '[' && value[0] != '{' && !isNull(value)
}

func (p Param) text(value json.RawMessage) (json.RawMessage, error) {
	text, ok := scalar(value)
	switch {
	case !ok:
		return nil, errors.New("must be text")
	case len(text) > MaxText:
		return nil, errors.New("is longer than the limit of 1 MB")
	case strings.ContainsRune(text, 0):
		return nil, errors.New("holds a NUL character, which no app can store")
	case !p.Text && !p.Match:
		text = strings.TrimSpace(text)
	}
	if p.Enum != nil {
		at := p.choice(text)
		if at < 0 {
			return nil, errors.New("must be one of " + strings.Join(p.Enum, ", "))
		}
		text = p.Enum[at]
	}
	return rawjson.Of(text), nil
}

// minutesIn reads 90m, 1h30 and 2 hours. Unlike a duration, it can be 0m.
func minutesIn(text string) (float64, error) {
	if strings.TrimRight(text, " mh") == "0" {
		return 0, nil
	}
	length, err := dates.ParseDuration("minutes", text)
	return float64(length.Days*24*60 + length.Minutes), err
}

func (p Param) integer(value json.RawMessage) (json.RawMessage, error) {
	text, _ := scalar(value)
	if p.Percent {
		text = strings.TrimSuffix(text, "%")
	}
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil && p.Minutes {
		number, err = minutesIn(text)
	}
	if err != nil || number != math.Trunc(number) {
		return nil, errors.New("must be a whole number")
	}
	most := p.Max
	if most == 0 {
		most = math.MaxInt32
	}
	within := min(max(number, float64(p.Min)), float64(most))
	if within != number && !p.Clamped {
		return nil, fmt.Errorf("must be from %d to %d", p.Min, most)
	}
	return rawjson.Of(int(within)), nil
}

func boolean(value json.RawMessage) (json.RawMessage, error) {
	text, _ := scalar(value)
	truth, err := strconv.ParseBool(strings.ToLower(strings.TrimSpace(text)))
	if err != nil {
		return nil, errors.New("must be true or false")
	}
	return rawjson.Of(truth), nil
}

func (p Param) list(value json.RawMessage) (json.RawMessage, error) {
	if text, ok := rawjson.Text(value); ok {
		if inner := []byte(strings.TrimSpace(text)); inner[0] == '[' && json.Valid(inner) {
			value = inner
		} else if p.Enum != nil {
			value = rawjson.Of(strings.Split(text, ","))
		}
	}
	items, ok := rawjson.Items(value)
	if !ok {
		items = []json.RawMessage{value}
	}
	if len(items) == 0 && p.Required {
		return nil, errors.New("must not be empty")
	}
	if p.Max > 0 && len(items) > p.Max {
		return nil, fmt.Errorf("can hold at most %d items", p.Max)
	}
	for i, item := range items {
		var err error
		if p.Item == nil {
			items[i], err = p.text(item)
		} else if item[0] != '{' {
			err = errors.New("must be a list of objects")
		}
		if err != nil {
			return nil, err
		}
	}
	return rawjson.Of(items), nil
}
