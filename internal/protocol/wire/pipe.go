package wire

import (
	"encoding/binary"
	"io"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// PipeFlag makes "llpass serve" take the messages of Run on its standard input
// and answer on its standard output. That is for llpass's own binary, which
// needs no handshake: setting up gRPC would be a fifth of a small run.
//
// Each message follows its length. A request with a Start ends the call before it.
const PipeFlag = "pipe"

// refusal is set in the length of a text that says why a plan is refused.
const refusal = 1 << 31

const lengthSize = 4

// WriteMessage sends a message down a pipe.
func WriteMessage(pipe io.Writer, message Message) error {
	size := message.SizeVT()
	if size > MaxMessage {
		return status.Errorf(codes.ResourceExhausted, "it has %d bytes, and the limit is %d", size, MaxMessage)
	}
	buffer := buffers.Get(lengthSize + size)
	defer buffers.Put(buffer)
	binary.LittleEndian.PutUint32(*buffer, uint32(size))
	if _, err := message.MarshalToSizedBufferVT((*buffer)[lengthSize:]); err != nil {
		return err
	}
	_, err := pipe.Write(*buffer)
	return err
}

// WriteRefusal ends a call with the status InvalidArgument.
func WriteRefusal(pipe io.Writer, reason string) error {
	length := binary.LittleEndian.AppendUint32(nil, refusal|uint32(len(reason)))
	_, err := pipe.Write(append(length, reason...))
	return err
}

// ReadMessage fills in the next message from a pipe. Its errors have gRPC's statuses.
func ReadMessage(pipe io.Reader, message Message) error {
	var header [lengthSize]byte
	if _, err := io.ReadFull(pipe, header[:]); err != nil {
		return status.Error(codes.Unavailable, err.Error())
	}
	length := binary.LittleEndian.Uint32(header[:])
	body := make([]byte, length&^refusal)
	if _, err := io.ReadFull(pipe, body); err != nil {
		return status.Error(codes.Unavailable, err.Error())
	}
	if length&refusal != 0 {
		return status.Error(codes.InvalidArgument, string(body))
	}
	return message.UnmarshalVTUnsafe(body)
}
