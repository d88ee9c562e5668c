package wire

import (
	"fmt"
	"math/bits"
	"sync"

	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/proto"
)

// Codec is gRPC's protobuf codec on other buffers. gRPC's own pool clears a
// megabyte for every batch, which costs more than all the rest of the transport.
type Codec struct{}

// Name returns the encoding's name, which any peer knows.
func (Codec) Name() string { return "proto" }

// Marshal encodes a message.
func (Codec) Marshal(v any) (mem.BufferSlice, error) {
	message, ok := v.(proto.Message)
	if !ok {
		return nil, fmt.Errorf("cannot encode a %T", v)
	}
	buffer := buffers.Get(proto.Size(message))
	if _, err := (proto.MarshalOptions{UseCachedSize: true}).MarshalAppend((*buffer)[:0], message); err != nil {
		return nil, err
	}
	return mem.BufferSlice{mem.NewBuffer(buffer, &buffers)}, nil
}

// Unmarshal decodes a message.
func (Codec) Unmarshal(data mem.BufferSlice, v any) error {
	message, ok := v.(proto.Message)
	if !ok {
		return fmt.Errorf("cannot decode a %T", v)
	}
	whole := data.MaterializeToBuffer(&buffers)
	defer whole.Free()
	return proto.Unmarshal(whole.ReadOnlyData(), message)
}

// A bufferPool keeps a few buffers of each size that is a power of two, and does not clear them.
type bufferPool struct {
	mu   sync.Mutex
	free [largestPooled + 1][]*[]byte
}

const (
	largestPooled = 20 // the logarithm of the size
	keptOfEach    = 16
)

var buffers bufferPool

func (p *bufferPool) Get(length int) *[]byte {
	class := bits.Len(uint(max(length, 1) - 1))
	if class > largestPooled {
		return new(make([]byte, length))
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	free := p.free[class]
	if len(free) == 0 {
		return new(make([]byte, length, 1<<class))
	}
	buffer := free[len(free)-1]
	*buffer, p.free[class] = (*buffer)[:length], free[:len(free)-1]
	return buffer
}

func (p *bufferPool) Put(buffer *[]byte) {
	class := bits.Len(uint(cap(*buffer))) - 1
	p.mu.Lock()
	defer p.mu.Unlock()
	if class >= 0 && class <= largestPooled && cap(*buffer) == 1<<class && len(p.free[class]) < keptOfEach {
		p.free[class] = append(p.free[class], buffer)
	}
}
