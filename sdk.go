package llpass

import (
	"embed"

	"github.com/llpass/llpass/internal/driver/link"
)

//go:embed LICENSE go.mod go.sum framework/*/*.go framework/plugin/plugin.proto internal/*/*.go internal/*/*/*.go plugins/*/*.go
var sources embed.FS

func init() { link.Sources = sources }
