package measure

import (
	"context"
	"errors"
)

func (j *job) interpret(context.Context) (*Outcome, error) {
	return nil, errors.New("this build has no interpreter: use -counter=native")
}
