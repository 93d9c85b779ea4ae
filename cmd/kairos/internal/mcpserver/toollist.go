package mcpserver

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"kairos/shared/tool"
	"kairos/shared/tool/catalog"
)

// toolList keeps tools/list in step with the settings and the grants.
//
// Every tool is registered with the SDK, offered or not, so that a call of one that is not
// offered reaches the front, which refuses and logs it. Only the list is narrowed.
type toolList struct {
	server  *mcp.Server
	backend Backend

	mu sync.Mutex
	// known names the tools as the client last saw them, or was told that they changed.
	known []string
}

func (l *toolList) register(name string) {
	// The front checks the arguments, so start-up need not wait for the SDK to read each schema.
	l.server.AddTool(&mcp.Tool{Name: name, InputSchema: &jsonschema.Schema{Type: "object"}}, l.backend.call)
}

func addTools(server *mcp.Server, backend Backend) *toolList {
	list := &toolList{server: server, backend: backend}
	for _, def := range catalog.Tools() {
		list.register(def.Name)
	}
	server.AddReceivingMiddleware(list.narrow)
	return list
}

func (l *toolList) narrow(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, request)
		if list, ok := result.(*mcp.ListToolsResult); ok && err == nil {
			l.mu.Lock()
			defer l.mu.Unlock()
			defs, _ := l.backend.Tools() // after an error this is the health tool, which explains it
			list.Tools = Describe(defs)
			if l.backend.showsViews(request) {
				nameViews(list.Tools, defs)
			}
			l.known = namesOf(defs)
		}
		return result, err
	}
}

// watch has tools/list_changed sent whenever the list differs from the one that the client has.
func (l *toolList) watch(ctx context.Context) {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			if l.changed() {
				l.register(catalog.Tools()[0].Name) // the SDK announces any registration
			}
		case <-ctx.Done():
			return
		}
	}
}

func (l *toolList) changed() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.known == nil {
		return false
	}
	defs, err := l.backend.Tools()
	// A file that is invalid for a moment, while it is edited, must not cost a client its
	// tools: some clients never take new ones.
	if err != nil || slices.Equal(l.known, namesOf(defs)) {
		return false
	}
	l.known = namesOf(defs)
	return true
}

func namesOf(defs []tool.Def) []string {
	names := make([]string, len(defs))
	for i, def := range defs {
		names[i] = def.Name
	}
	return names
}

// Describe turns declarations into what tools/list returns.
func Describe(defs []tool.Def) []*mcp.Tool {
	tools := make([]*mcp.Tool, len(defs))
	for i, def := range defs {
		reads := def.Effect == tool.Reads
		hints := &mcp.ToolAnnotations{ReadOnlyHint: reads, IdempotentHint: reads, OpenWorldHint: new(false)}
		if !reads {
			hints.DestructiveHint = new(def.Effect == tool.Changes || def.Effect == tool.Removes)
		}
		tools[i] = &mcp.Tool{Name: def.Name, Title: def.Title, Description: def.Description, InputSchema: def.Schema(), Annotations: hints, Meta: findingMeta(def)}
	}
	return tools
}
