package shortcuts

import (
	"crypto/rand"
	"fmt"
	"unicode/utf16"

	"howett.net/plist"
)

// dict is a dictionary of the workflow's plist.
type dict = map[string]any

// variable is the output of an action, or one property of it.
type variable struct{ uuid, label, property string }

func (v variable) get(property string) variable { return variable{v.uuid, v.label, property} }

func (v variable) reference() dict {
	ref := dict{"Type": "ActionOutput", "OutputUUID": v.uuid, "OutputName": v.label}
	if v.property != "" {
		ref["Aggrandizements"] = []dict{{"Type": "WFPropertyVariableAggrandizement", "PropertyName": v.property}}
	}
	return ref
}

func attachment(reference dict) dict {
	return dict{"WFSerializationType": "WFTextTokenAttachment", "Value": reference}
}

// token joins strings and variables for a text slot.
func token(parts ...any) dict {
	text := ""
	ranges := dict{}
	for _, part := range parts {
		switch p := part.(type) {
		case variable:
			ranges[fmt.Sprintf("{%d, 1}", len(utf16.Encode([]rune(text))))] = p.reference()
			text += "\uFFFC"
		case string:
			text += p
		}
	}
	return dict{"WFSerializationType": "WFTextTokenString", "Value": dict{"string": text, "attachmentsByRange": ranges}}
}

func intent(name string) dict {
	return dict{"TeamIdentifier": "0000000000", "BundleIdentifier": "com.apple.Notes", "Name": "Notes", "AppIntentIdentifier": name}
}

// newUUID is fresh every time, since one that the library already holds makes signing fail.
func newUUID() string {
	var b [16]byte
	_, _ = rand.Read(b[:])
	b[6] = b[6]&0x0F | 0x40
	b[8] = b[8]&0x3F | 0x80
	return fmt.Sprintf("%X-%X-%X-%X-%X", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

type builder struct{ actions []dict }

func (b *builder) add(identifier, label string, parameters dict) variable {
	output := variable{uuid: newUUID(), label: label}
	parameters["UUID"] = output.uuid
	b.actions = append(b.actions, dict{"WFWorkflowActionIdentifier": identifier, "WFWorkflowActionParameters": parameters})
	return output
}

func (b *builder) text(parts ...any) variable {
	return b.add("is.workflow.actions.gettext", "Text", dict{"WFTextActionText": token(parts...)})
}

// input passes a key's value through Text, without which other actions cannot use it.
func (b *builder) input(key string) variable {
	return b.text(b.add("is.workflow.actions.getvalueforkey", "Dictionary Value", dict{
		"WFInput": attachment(dict{"Type": "ExtensionInput"}), "WFDictionaryKey": key, "WFGetDictionaryValueType": "Value",
	}))
}

// The conditions of an If, which are also the operators of a Find.
const (
	is       = 4
	contains = 99
)

// when adds an If with one branch, or two, and returns its result. right is a string or a token.
func (b *builder) when(left variable, condition int, right any, branches ...func()) variable {
	const identifier = "is.workflow.actions.conditional"
	group := newUUID()
	b.add(identifier, "", dict{
		"GroupingIdentifier": group, "WFControlFlowMode": 0, "WFCondition": condition, "WFConditionalActionString": right,
		"WFInput": dict{"Type": "Variable", "Variable": attachment(left.reference())},
	})
	for i, branch := range branches {
		if i > 0 {
			b.add(identifier, "", dict{"GroupingIdentifier": group, "WFControlFlowMode": 1})
		}
		branch()
	}
	return b.add(identifier, "If Result", dict{"GroupingIdentifier": group, "WFControlFlowMode": 2})
}

func row(property string, text variable) dict {
	return dict{"Property": property, "Operator": contains, "Removable": true, "Values": dict{"Unit": 4, "String": token(text)}}
}

// find stops at two notes, which is enough to know that one is not alone.
func (b *builder) find(rows ...dict) (notes, count variable) {
	descriptor := intent("NoteEntity")
	descriptor["ActionRequiresAppInstallation"] = true
	notes = b.add("is.workflow.actions.filter.notes", "Note", dict{
		"AppIntentDescriptor": descriptor, "WFContentItemLimitEnabled": true, "WFContentItemLimitNumber": 2.0,
		"WFContentItemFilter": dict{"WFSerializationType": "WFContentPredicateTableTemplate", "Value": dict{
			"WFActionParameterFilterPrefix": 1, "WFContentPredicateBoundedDate": false, "WFActionParameterFilterTemplates": rows,
		}},
	})
	return notes, b.text(b.add("is.workflow.actions.count", "Count", dict{"Input": attachment(notes.reference()), "WFCountType": "Items"}))
}

func (b *builder) plist() ([]byte, error) {
	text := []string{"WFStringContentItem"}
	return plist.Marshal(dict{
		"WFWorkflowActions": b.actions, "WFWorkflowClientVersion": "4610",
		"WFWorkflowMinimumClientVersion": 900, "WFWorkflowMinimumClientVersionString": "900",
		"WFWorkflowIcon":            dict{"WFWorkflowIconStartColor": 2071128575, "WFWorkflowIconGlyphNumber": 61440},
		"WFWorkflowImportQuestions": []string{}, "WFWorkflowTypes": []string{}, "WFQuickActionSurfaces": []string{},
		"WFWorkflowInputContentItemClasses": text, "WFWorkflowOutputContentItemClasses": text,
		"WFWorkflowHasShortcutInputVariables": true, "WFWorkflowHasOutputFallback": true,
	}, plist.XMLFormat)
}
