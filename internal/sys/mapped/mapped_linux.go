package mapped

import (
	"os"
	"os/signal"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A mapping is a file's own pages, which the system has in its cache anyway.
//
// A writer could change them, or cut them off and crash their reader. So the file is
// leased: whoever opens it for writing waits until a copy has taken the mapping's place.
type mapping struct {
	file *os.File
	data []byte
}

var (
	mappingsLock sync.Mutex
	mappings     = map[*byte]mapping{} // by their first byte
)

// File returns the contents of a regular file, which are read-only, never change and are never
// freed. It returns nil if it cannot lease the file, as when that is someone else's or is being written.
func File(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	watchLeases()
	mappingsLock.Lock()
	defer mappingsLock.Unlock()
	data, err := leaseAndMap(file)
	if err != nil {
		_ = file.Close()
		return nil
	}
	mappings[&data[0]] = mapping{file, data}
	return data
}

func leaseAndMap(file *os.File) ([]byte, error) {
	if _, err := unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK); err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return unix.Mmap(int(file.Fd()), 0, int(info.Size()), unix.PROT_READ, unix.MAP_SHARED|unix.MAP_POPULATE)
}

var watchLeases = sync.OnceFunc(func() {
	writers := make(chan os.Signal, 1)
	signal.Notify(writers, unix.SIGIO)
	go func() {
		for range writers {
			copyMappings()
		}
	}()
})

func copyMappings() {
	mappingsLock.Lock()
	defer mappingsLock.Unlock()
	for first, m := range mappings {
		if m.replaceByCopy() == nil { // else the writer waits for this process to end
			_, _ = unix.FcntlInt(m.file.Fd(), unix.F_SETLEASE, unix.F_UNLCK)
			_ = m.file.Close()
			delete(mappings, first)
		}
	}
}

// replaceByCopy keeps the address, and is atomic for those who are reading.
func (m mapping) replaceByCopy() error {
	size := uintptr(len(m.data))
	private, err := unix.MmapPtr(-1, 0, nil, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return err
	}
	copy(unsafe.Slice((*byte)(private), size), m.data)
	_, err = unix.MremapPtr(private, size, unsafe.Pointer(&m.data[0]), size, unix.MREMAP_MAYMOVE|unix.MREMAP_FIXED)
	return err
}

// Shed says that most of data will not be read for a while. If it came from [File], its
// pages are the system's to reuse until they are read again.
func Shed(data []byte) {
	mappingsLock.Lock()
	defer mappingsLock.Unlock()
	if m, ok := mappings[unsafe.SliceData(data)]; ok {
		_ = unix.Madvise(m.data, unix.MADV_DONTNEED)
	}
}
