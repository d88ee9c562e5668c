package llpass

import (
	"embed"
	"io/fs"
)

//go:embed LICENSE go.mod go.sum framework/*/*.go framework/plugin/plugin.proto internal/*/*.go internal/*/*/*.go plugins/*/*.go
var sources embed.FS

// Sources returns the Go files that plugins are built from, laid out as in this
// module. llpass new copies them, so that a plugin needs no other copy of llpass.
func Sources() fs.FS { return sources }
