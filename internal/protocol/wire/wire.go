// Package wire is the Go form of framework/plugin/plugin.proto, with the
// constants that host and plugin must agree on.
package wire

//go:generate buf generate

import (
	"context"

	goplugin "github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
)

// Version is the protocol's major version, which is also in the proto package's name.
const Version = 1

// Handshake tells a plugin that a host started it. It is no secret.
var Handshake = goplugin.HandshakeConfig{ProtocolVersion: Version, MagicCookieKey: "LLPASS_PLUGIN", MagicCookieValue: "llvm-ir-text"}

const (
	// MaxMessage is the size of the largest message that either side accepts.
	MaxMessage = 1 << 30
	// Window is the flow-control window, so large that only the host's own
	// limit on unanswered units holds the sender back.
	Window = 1 << 30
	// ReplyWindow is the host's. It holds back a plugin that prints faster than the user reads.
	ReplyWindow = 4 << 20
	// Buffer is the size of the socket's read and write buffers: about a batch.
	Buffer = 128 << 10
)

// PluginName is the service's key in go-plugin's table.
const PluginName = "passes"

// Plugins returns go-plugin's table for a plugin that serves server, or for a
// host when server is nil.
func Plugins(server PassesServer) goplugin.PluginSet {
	return goplugin.PluginSet{PluginName: &service{server: server}}
}

type service struct {
	goplugin.NetRPCUnsupportedPlugin
	server PassesServer
}

func (s *service) GRPCServer(_ *goplugin.GRPCBroker, server *grpc.Server) error {
	RegisterPassesServer(server, s.server)
	return nil
}

func (*service) GRPCClient(_ context.Context, _ *goplugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return NewPassesClient(conn), nil
}
