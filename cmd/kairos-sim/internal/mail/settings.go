package mail

import "kairos/cmd/kairos-sim/internal/jxa"

type signature struct {
	Name    string `json:"name"`
	Content string `json:"content"`
}

func (*signature) Class() *jxa.Class { return signatureClass }

var signatureClass = &jxa.Class{
	Name: "signature",
	Properties: map[string]jxa.Property{
		"name":    jxa.Field(func(s *signature) *string { return &s.Name }),
		"content": jxa.Field(func(s *signature) *string { return &s.Content }),
	},
	Make: func(_ *jxa.Event, in jxa.Object, properties, _ jxa.Record) (jxa.Object, error) {
		app, ok := in.(*App)
		if !ok {
			return nil, jxa.ErrHandlerFailed
		}
		made := &signature{}
		made.Name, _ = properties["name"].(string)
		made.Content, _ = properties["content"].(string)
		app.signatures = append(app.signatures, made)
		return made, nil
	},
}

type rule struct {
	Name       string       `json:"name"`
	Disabled   bool         `json:"disabled"`
	Any        bool         `json:"any"`
	Conditions []*condition `json:"conditions"`
	// MoveTo is ACCOUNT/MAILBOX.
	MoveTo    string `json:"move_to"`
	ForwardTo string `json:"forward_to"`
	MarkRead  bool   `json:"mark_read"`
	Delete    bool   `json:"delete"`

	target *mailbox
}

func (*rule) Class() *jxa.Class { return ruleClass }

func always[V any](value V) jxa.Property { return jxa.Get(func(*rule) V { return value }) }

var ruleClass = &jxa.Class{
	Name: "rule",
	Properties: map[string]jxa.Property{
		"name":                   jxa.Get(func(r *rule) string { return r.Name }),
		"enabled":                jxa.Get(func(r *rule) bool { return !r.Disabled }),
		"allConditionsMustBeMet": jxa.Get(func(r *rule) bool { return !r.Any }),
		"shouldMoveMessage":      jxa.Get(func(r *rule) bool { return r.target != nil }),
		"moveMessage":            jxa.Get(func(r *rule) *mailbox { return r.target }),
		"forwardMessage":         jxa.Get(func(r *rule) string { return r.ForwardTo }),
		"markRead":               jxa.Get(func(r *rule) bool { return r.MarkRead }),
		"deleteMessage":          jxa.Get(func(r *rule) bool { return r.Delete }),
		"shouldCopyMessage":      always(false),
		"copyMessage":            always[any](nil),
		"runScript":              always[any](nil),
		"markFlagged":            always(false),
		"stopEvaluatingRules":    always(false),
		"redirectMessage":        always(""),
		"replyText":              always(""),
	},
	Elements: map[string]jxa.Elements{"ruleConditions": jxa.List(func(r *rule) []*condition { return r.Conditions })},
}

type condition struct {
	Type       string `json:"type"`
	Header     string `json:"header"`
	Qualifier  string `json:"qualifier"`
	Expression string `json:"expression"`
}

func (*condition) Class() *jxa.Class { return conditionClass }

var conditionClass = &jxa.Class{Name: "ruleCondition", Properties: map[string]jxa.Property{
	"ruleType":   jxa.Get(func(c *condition) string { return c.Type }),
	"header":     jxa.Get(func(c *condition) string { return c.Header }),
	"qualifier":  jxa.Get(func(c *condition) string { return c.Qualifier }),
	"expression": jxa.Get(func(c *condition) string { return c.Expression }),
}}
