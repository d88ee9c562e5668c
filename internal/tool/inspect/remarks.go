package inspect

import (
	"io"

	"github.com/llpass/llpass/framework/host"
)

// WriteRemarks writes the remarks that the settings save, in LLVM's YAML.
func (s *Settings) WriteRemarks(w io.Writer, remarks []host.Remark) {
	for _, r := range remarks {
		if s.Saved == nil || s.Saved.MatchString(r.Pass) {
			writeYAML(w, r)
		}
	}
}
