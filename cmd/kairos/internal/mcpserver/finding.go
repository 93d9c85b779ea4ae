package mcpserver

import (
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"kairos/shared/tool"
)

// Claude Code loads a tool only when a search finds it, and people do not search in Kairos' words.

// appWords go with every tool of the app.
var appWords = map[string]string{
	"calendar":  "appointment meeting",
	"reminders": "todo task",
	"contacts":  "person address book",
	"notes":     "memo",
	"mail":      "email",
	"music":     "song",
}

// toolWords are those that a tool's name and description lack.
var toolWords = map[string]string{
	"calendar_read":          "agenda schedule",
	"calendar_free":          "availability available slot",
	"calendar_create":        "book add schedule",
	"calendar_update":        "reschedule move",
	"calendar_delete":        "cancel remove",
	"reminders_read":         "overdue shopping",
	"reminders_create":       "remind add",
	"reminders_update":       "postpone snooze",
	"reminders_complete":     "done tick check off",
	"contacts_search":        "phone number email who",
	"contacts_birthdays":     "age",
	"contacts_create":        "add save",
	"contacts_update":        "phone number email",
	"notes_create":           "write jot",
	"notes_trash":            "delete",
	"mail_search":            "inbox find",
	"mail_unread":            "inbox new",
	"mail_mailboxes":         "folder",
	"mail_create_draft":      "write compose send answer",
	"mail_trash":             "delete",
	"mail_move":              "file folder",
	"music_now":              "listening",
	"music_control":          "stop next resume",
	"music_top":              "favourite favorite",
	"music_history_top":      "listened",
	"music_history_timeline": "listened chart",
	"kairos_help":            "permissions rights",
	"kairos_health":          "broken diagnose",
	"kairos_activity":        "history log",
	"kairos_undo":            "revert restore",
	"kairos_apply":           "batch bulk",
	"kairos_day":             "today agenda",
	"kairos_search":          "look up",
	"kairos_context":         "who prep",
	"kairos_changes":         "new catch up",
	"kairos_open":            "reveal",
}

func findingMeta(def tool.Def) mcp.Meta {
	meta := mcp.Meta{"anthropic/searchHint": strings.TrimSpace(appWords[def.App] + " " + toolWords[def.Name])}
	// These two answer most first questions.
	if def.Name == "kairos_day" || def.Name == "kairos_search" {
		meta["anthropic/alwaysLoad"] = true
	}
	return meta
}
