package replay

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/llpass/llpass/internal/sys/files"
)

// Digest returns a name for a setup and for the contents of the files that it
// runs. It does not depend on where they are.
func Digest(setup string, paths []string) (string, error) {
	var sums []string
	for _, path := range paths {
		sum, err := files.SHA256(path)
		if err != nil {
			return "", err
		}
		sums = append(sums, sum)
	}
	slices.Sort(sums)
	sum := sha256.Sum256(fmt.Append(nil, setup, sums))
	return hex.EncodeToString(sum[:12]), nil
}
