package mcpserver

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"kairos/cmd/kairos/internal/views"
	"kairos/shared/tool"
	"kairos/shared/tool/catalog"
)

// viewMeta is what MCP Apps reads from a tool or a resource.
type viewMeta struct {
	ResourceURI   string `json:"resourceUri,omitempty"`
	PrefersBorder bool   `json:"prefersBorder,omitempty"`
}

// showsViews reports that the client announced MCP Apps, or may have, and that the user has not switched views off.
func (b Backend) showsViews(request mcp.Request) bool {
	if b.forgetful {
		return b.Views()
	}
	asker, ok := request.(interface {
		ClientCapabilities() *mcp.ClientCapabilities
	})
	if !ok || asker.ClientCapabilities() == nil {
		return false
	}
	_, announced := asker.ClientCapabilities().Extensions[views.Extension]
	return announced && b.Views()
}

// nameViews tells the client which view draws each tool's result.
func nameViews(tools []*mcp.Tool, defs []tool.Def) {
	for i, def := range defs {
		if def.View != "" {
			uri := views.URI(def.View)
			tools[i].Meta["ui"] = viewMeta{ResourceURI: uri}
			tools[i].Meta["ui/resourceUri"] = uri // for older hosts
		}
	}
}

func addViews(server *mcp.Server, backend Backend) {
	meta := mcp.Meta{"ui": viewMeta{PrefersBorder: true}}
	for _, def := range catalog.Tools() {
		if def.View == "" {
			continue
		}
		uri := views.URI(def.View)
		resource := &mcp.Resource{URI: uri, Name: def.View, Title: def.Title, MIMEType: views.MediaType, Meta: meta}
		server.AddResource(resource, func(_ context.Context, request *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
			if !backend.showsViews(request) {
				return nil, mcp.ResourceNotFoundError(uri)
			}
			page := &mcp.ResourceContents{URI: uri, MIMEType: views.MediaType, Text: views.Page(def.View), Meta: meta}
			return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{page}}, nil
		})
	}
	server.AddReceivingMiddleware(backend.hideViews)
}

// hideViews empties the list of resources for a client that gets no views.
func (b Backend) hideViews(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, request)
		if list, ok := result.(*mcp.ListResourcesResult); ok && err == nil && !b.showsViews(request) {
			list.Resources = []*mcp.Resource{}
		}
		return result, err
	}
}
