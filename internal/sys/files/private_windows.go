package files

import (
	"context"
	"errors"
	"os"
)

// MakePrivateDir makes a folder. Owners are not checked on Windows.
func MakePrivateDir(path string) error { return os.MkdirAll(path, 0o700) }

// Lock is not supported on Windows.
func Lock(context.Context, string) (unlock func(), err error) { return nil, errors.ErrUnsupported }
