package early

import "syscall"

func init() {
	if firstArgument() == Host {
		Started = start()
	}
}

// firstArgument does without os.Args, as package os comes too late.
func firstArgument() string {
	file, err := syscall.Open("/proc/self/cmdline", syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return ""
	}
	var line [1024]byte
	size, _ := syscall.Read(file, line[:])
	_ = syscall.Close(file)
	start := 0 // once the program's name has ended
	for i := range size {
		switch {
		case line[i] != 0:
		case start == 0:
			start = i + 1
		default:
			return string(line[start:i])
		}
	}
	return ""
}

func start() *Process {
	var path [syscall.PathMax]byte
	size, err := syscall.Readlink("/proc/self/exe", path[:])
	if err != nil {
		return nil
	}
	self := string(path[:size])

	var ours, theirs []uintptr
	defer func() { closeAll(theirs) }()
	for _, ourEnd := range []int{1, 0, 0} { // it writes to the first pipe, and reads the others
		var ends [2]int
		if syscall.Pipe2(ends[:], syscall.O_CLOEXEC) != nil {
			closeAll(ours)
			return nil
		}
		_ = syscall.SetNonblock(ends[ourEnd], true) // it only saves time
		ours, theirs = append(ours, uintptr(ends[ourEnd])), append(theirs, uintptr(ends[1-ourEnd]))
	}
	attributes := &syscall.ProcAttr{Env: syscall.Environ(), Files: theirs, Sys: &syscall.SysProcAttr{Setpgid: true}}
	pid, err := syscall.ForkExec(self, []string{self, Plugin}, attributes)
	if err != nil {
		closeAll(ours)
		return nil
	}
	return &Process{PID: pid, Stdin: ours[0], Stdout: ours[1], Stderr: ours[2]}
}

func closeAll(files []uintptr) {
	for _, file := range files {
		_ = syscall.Close(int(file))
	}
}
