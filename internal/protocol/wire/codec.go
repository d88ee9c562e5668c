package wire

import (
	"math/bits"
	"sync"

	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"
)

// A Message is one of the protocol's. Its generated methods need no reflection,
// which takes a millisecond to set up, and a decoded message shares its texts with the encoding.
type Message interface {
	SizeVT() int
	MarshalToSizedBufferVT([]byte) (int, error)
	UnmarshalVTUnsafe([]byte) error
}

// Codec is gRPC's protobuf codec on other buffers. gRPC's own pool clears a
// megabyte for every batch, which costs more than all the rest of the transport.
type Codec struct{}

// Name returns the encoding's name, which any peer knows.
func (Codec) Name() string { return proto.Name }

// Marshal encodes a message.
func (Codec) Marshal(v any) (mem.BufferSlice, error) {
	message, ok := v.(Message)
	if !ok { // it is go-plugin's
		return encoding.GetCodecV2(proto.Name).Marshal(v)
	}
	buffer := buffers.Get(message.SizeVT())
	if _, err := message.MarshalToSizedBufferVT(*buffer); err != nil {
		return nil, err
	}
	return mem.BufferSlice{mem.NewBuffer(buffer, &buffers)}, nil
}

// Unmarshal decodes a message.
func (Codec) Unmarshal(data mem.BufferSlice, v any) error {
	message, ok := v.(Message)
	if !ok {
		return encoding.GetCodecV2(proto.Name).Unmarshal(data, v)
	}
	return message.UnmarshalVTUnsafe(data.Materialize())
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
