package wire

import (
	"bytes"
	"testing"

	"google.golang.org/protobuf/proto"
)

func TestReusedBuffersLeaveNoTrace(t *testing.T) {
	var sent, received []*Unit
	for i, size := range []int{0, 1, 5000, 4090, 4096, 70_000, 66_000, 3 << 20, 5000} {
		unit, got := &Unit{Text: bytes.Repeat([]byte{byte(i)}, size)}, new(Unit)
		data, err := Codec{}.Marshal(unit)
		if err == nil {
			err = Codec{}.Unmarshal(data, got)
		}
		if err != nil {
			t.Fatal(err)
		}
		data.Free()
		sent, received = append(sent, unit), append(received, got)
	}
	for i := range sent {
		if !proto.Equal(sent[i], received[i]) {
			t.Errorf("message %d has changed", i)
		}
	}
}
