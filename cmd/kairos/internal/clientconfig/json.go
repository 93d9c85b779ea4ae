package clientconfig

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// jsonFormat keeps every byte outside the entry: order, spacing and comments.
type jsonFormat struct {
	servers string
	relaxed bool
}

func lineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:min(offset, len(text))], []byte("\n"))
}

func (f jsonFormat) parse(text []byte) (root hujson.Value, top *hujson.Object, err error) {
	if len(bytes.TrimSpace(text)) == 0 {
		text = []byte("{}\n")
	}
	// A file that holds only comments becomes valid with an object after them.
	withObject := slices.Concat(bytes.TrimRight(text, "\r\n"), []byte("\n{}\n"))
	if _, err := hujson.Parse(withObject); err == nil && f.relaxed {
		text = withObject
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage))); ok && !f.relaxed {
		return root, nil, fmt.Errorf("line %d is not valid JSON (%w)", lineAt(text, max(0, int(syntax.Offset)-1)), syntax)
	}
	// The parser wants a newline after a last comment.
	if root, err = hujson.Parse(slices.Concat(text, []byte("\n"))); err != nil {
		return root, nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	root.AfterExtra = bytes.TrimSuffix(root.AfterExtra, []byte("\n"))
	top, ok := root.Value.(*hujson.Object)
	if !ok {
		return root, nil, errors.New("line 1 does not start a JSON object")
	}
	if servers := member(top, f.servers); servers != nil && servers.Value.Kind() != '{' && servers.Value.Kind() != 'n' {
		return root, nil, fmt.Errorf("line %d: %s is not an object", lineAt(text, servers.StartOffset), f.servers)
	}
	return root, top, nil
}

func isNamed(name string) func(hujson.ObjectMember) bool {
	return func(m hujson.ObjectMember) bool { return m.Name.Value.(hujson.Literal).String() == name }
}

// member takes the last of a repeated name, as the clients do.
func member(object *hujson.Object, name string) *hujson.Value {
	for i, m := range slices.Backward(object.Members) {
		if isNamed(name)(m) {
			return &object.Members[i].Value
		}
	}
	return nil
}

func (f jsonFormat) serversOf(top *hujson.Object) *hujson.Object { return objectAt(top, f.servers) }

// objectAt is nil for a member that is missing, or is no object.
func objectAt(parent *hujson.Object, name string) *hujson.Object {
	if value := member(parent, name); value != nil {
		object, _ := value.Value.(*hujson.Object)
		return object
	}
	return nil
}

func (f jsonFormat) get(text []byte) (*Entry, error) {
	_, top, err := f.parse(text)
	if err != nil || f.serversOf(top) == nil || member(f.serversOf(top), entryName) == nil {
		return nil, err
	}
	value := member(f.serversOf(top), entryName).Clone()
	value.Standardize()
	entry := &Entry{}
	if err := json.Unmarshal(value.Pack(), entry); err != nil {
		return nil, fmt.Errorf("line %d: the kairos entry must hold text in command, args and env", lineAt(text, value.StartOffset))
	}
	return entry, nil
}

func (f jsonFormat) set(text []byte, entry *Entry) ([]byte, error) {
	root, top, err := f.parse(text)
	if err != nil {
		return nil, err
	}
	servers := f.serversOf(top)
	if entry == nil {
		if servers != nil {
			remove(servers, entryName)
		}
		return root.Pack(), nil
	}
	newline := "\n"
	indent := "  "
	if bytes.Contains(text, []byte("\r\n")) {
		newline = "\r\n"
	}
	if len(top.Members) > 0 {
		before := top.Members[0].Name.BeforeExtra
		if at := bytes.LastIndexByte(before, '\n'); at >= 0 && len(bytes.TrimSpace(before[at:])) == 0 {
			indent = string(before[at+1:])
		}
	}
	if servers == nil {
		servers = &hujson.Object{}
		put(top, f.servers, servers, newline, indent)
	}
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(indent+indent, indent)
	if err := encoder.Encode(entry); err != nil {
		return nil, err
	}
	value, err := hujson.Parse(bytes.ReplaceAll(encoded.Bytes(), []byte("\n"), []byte(newline)))
	if err != nil {
		return nil, err
	}
	earlier, _ := f.get(text)
	if object := objectAt(servers, entryName); object != nil && earlier != nil {
		update(object, value.Value.(*hujson.Object), *earlier, *entry, newline+indent+indent, indent)
	} else {
		put(servers, entryName, value.Value, newline+indent, indent)
	}
	return root.Pack(), nil
}

// update sets Kairos' own keys in an earlier entry. The others can hold the user's limits.
func update(object, wanted *hujson.Object, earlier, entry Entry, margin, indent string) {
	keys := []string{"command", "args"}
	if earlier.Type != "stdio" {
		keys = append(keys, "type", "url")
	}
	if !maps.Equal(earlier.Env, entry.Env) {
		keys = append(keys, "env")
	}
	for _, key := range keys {
		if value := member(wanted, key); value != nil {
			put(object, key, value.Value, margin, indent)
		} else {
			remove(object, key)
		}
	}
}

// put sets a member of an object whose closing brace follows margin.
func put(object *hujson.Object, name string, value hujson.ValueTrimmed, margin, indent string) {
	if existing := member(object, name); existing != nil {
		existing.Value = value
		return
	}
	// Comments before the closing brace belong to what is there, so they stay above the new member.
	comments := bytes.TrimRight(object.AfterExtra, " \t\r\n")
	object.Members = append(object.Members, hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: slices.Concat(comments, []byte(margin+indent)), Value: hujson.String(name)},
		Value: hujson.Value{BeforeExtra: []byte(" "), Value: value},
	})
	object.AfterExtra = []byte(margin)
}

func remove(object *hujson.Object, name string) {
	for at := slices.IndexFunc(object.Members, isNamed(name)); at >= 0; at = slices.IndexFunc(object.Members, isNamed(name)) {
		following := &object.AfterExtra
		if at+1 < len(object.Members) {
			following = &object.Members[at+1].Name.BeforeExtra
		} else if at > 0 && object.Members[at].Value.AfterExtra == nil {
			// Text after a last value would be written with a trailing comma.
			last := &object.Members[at-1].Value
			object.Members[at].Name.BeforeExtra = slices.Concat(last.AfterExtra, object.Members[at].Name.BeforeExtra)
			last.AfterExtra = nil
		}
		if before := object.Members[at].Name.BeforeExtra; len(bytes.TrimSpace(before)) > 0 {
			*following = slices.Concat(bytes.TrimRight(before, " \t"), bytes.TrimLeft(*following, "\r\n"))
		}
		object.Members = slices.Delete(object.Members, at, at+1)
	}
}
