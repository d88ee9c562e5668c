package wire

import (
	"bufio"
	"encoding/binary"
	"io"
	"slices"
	"sync"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// A PipeWriter sends the messages of Run down a pipe. That is how llpass talks to its own
// binary, which needs no handshake: setting up gRPC would be a fifth of a small run.
//
// A frame is its length and then parts, each after its own length. The first part is the
// message without its IR, and the others are those texts, so a module is never copied to be
// encoded. A request with a Start ends the call before it.
type PipeWriter struct {
	mu      sync.Mutex // an answer can come, and the next call begin, before Send has returned
	out     *bufio.Writer
	encoded []byte
}

const (
	lengthSize = 4
	// refusal is set in the length of a frame that holds only why a plan is refused.
	refusal = 1 << 31
	// pipeBuffer holds a batch, which is then one write.
	pipeBuffer = 192 << 10
)

// NewPipeWriter returns a writer that is safe for concurrent use.
func NewPipeWriter(pipe io.Writer) *PipeWriter {
	return &PipeWriter{out: bufio.NewWriterSize(pipe, pipeBuffer)}
}

// irFields returns the fields of a message that hold IR.
func irFields(message Message) []*[]byte {
	var fields []*[]byte
	switch m := message.(type) {
	case *Request:
		if m.Start != nil {
			fields = append(fields, &m.Start.Context)
		}
		for _, unit := range m.Units {
			fields = append(fields, &unit.Text)
		}
	case *Reply:
		for _, result := range m.Results {
			fields = append(fields, &result.Text)
		}
	}
	return fields
}

// Send writes a message, and takes the IR out of it.
func (w *PipeWriter) Send(message Message) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	fields := irFields(message)
	parts := make([][]byte, 1+len(fields))
	for i, field := range fields {
		parts[1+i], *field = *field, nil
	}
	size := message.SizeVT()
	w.encoded = slices.Grow(w.encoded[:0], size)[:size]
	if _, err := message.MarshalToSizedBufferVT(w.encoded); err != nil {
		return err
	}
	parts[0] = w.encoded

	total := 0
	for _, part := range parts {
		total += lengthSize + len(part)
	}
	if total > MaxMessage {
		return status.Errorf(codes.ResourceExhausted, "it has %d bytes, and the limit is %d", total, MaxMessage)
	}
	w.writeLength(uint32(total))
	for _, part := range parts {
		w.writeLength(uint32(len(part)))
		_, _ = w.out.Write(part) // Flush reports any error
	}
	return w.out.Flush()
}

// Refuse ends a call with the status InvalidArgument.
func (w *PipeWriter) Refuse(reason string) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.writeLength(refusal | uint32(len(reason)))
	_, _ = w.out.WriteString(reason)
	return w.out.Flush()
}

func (w *PipeWriter) writeLength(length uint32) {
	_, _ = w.out.Write(binary.LittleEndian.AppendUint32(w.out.AvailableBuffer(), length))
}

// Receive fills in the next message that a [PipeWriter] has sent. The message refers to the
// frame that is returned, which is spare if that has room. Errors have gRPC's statuses.
func Receive(pipe io.Reader, message Message, spare []byte) (frame []byte, err error) {
	var header [lengthSize]byte
	if _, err := io.ReadFull(pipe, header[:]); err != nil {
		return nil, status.Error(codes.Unavailable, err.Error())
	}
	length := binary.LittleEndian.Uint32(header[:])
	size := int(length &^ refusal)
	frame = spare[:min(size, cap(spare))]
	if len(frame) < size {
		frame = make([]byte, size, size+cap(spare)/2) // one that is reused should not grow again
	}
	if _, err := io.ReadFull(pipe, frame); err != nil {
		return nil, status.Error(codes.Unavailable, err.Error())
	}
	if length&refusal != 0 {
		return nil, status.Error(codes.InvalidArgument, string(frame))
	}
	return frame, decodeFrame(frame, message)
}

func decodeFrame(frame []byte, message Message) error {
	encoded, frame, err := cutPart(frame)
	if err != nil {
		return err
	}
	if err := message.UnmarshalVTUnsafe(encoded); err != nil {
		return err
	}
	for _, field := range irFields(message) {
		*field, frame, err = cutPart(frame)
		if err != nil {
			return err
		}
	}
	return nil
}

func cutPart(frame []byte) (part, rest []byte, err error) {
	if len(frame) >= lengthSize {
		length := binary.LittleEndian.Uint32(frame)
		rest = frame[lengthSize:]
		if uint64(length) <= uint64(len(rest)) {
			return rest[:length:length], rest[length:], nil
		}
	}
	return nil, nil, status.Error(codes.Internal, "a part is longer than its frame")
}
