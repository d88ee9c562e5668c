// Package llpass holds the stock pipelines. The framework for writing and
// running passes is in the packages under framework/.
package llpass

import (
	_ "embed"

	"github.com/llpass/llpass/framework/pipeline"
)

//go:embed pipelines.toml
var stock []byte

// Stock returns the pipelines that ship with llpass. The caller may change the result.
func Stock() *pipeline.Config {
	c, err := pipeline.Decode("stock pipelines.toml", stock)
	if err != nil {
		panic(err) // a test loads the file
	}
	return c
}
