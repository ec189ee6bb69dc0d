package harness

import (
	"io"
	"syscall"
	"unsafe"
)

// A pipe is a descriptor whose system calls bypass the scheduler, so that the program looks as
// busy between blocks as inside them. If it looked idle, the collector would finish its work
// untimed, and the runtime's monitor thread would start each block by waking every 20 µs on the
// measured core.
type pipe int

// claimStdout returns the real stdout, and redirects all later output to stderr.
func claimStdout() (pipe, error) {
	descriptor, err := syscall.Dup(syscall.Stdout)
	if err != nil {
		return 0, err
	}
	return pipe(descriptor), syscall.Dup3(syscall.Stderr, syscall.Stdout, 0)
}

func (p pipe) Read(buffer []byte) (int, error) {
	n, err := p.call(syscall.SYS_READ, buffer)
	if n == 0 && err == nil {
		return 0, io.EOF
	}
	return n, err
}

func (p pipe) writeAll(buffer []byte) error {
	for len(buffer) > 0 {
		n, err := p.call(syscall.SYS_WRITE, buffer)
		if err != nil {
			return err
		}
		buffer = buffer[n:]
	}
	return nil
}

func (p pipe) call(trap uintptr, buffer []byte) (int, error) {
	for {
		n, _, errno := syscall.RawSyscall(trap, uintptr(p), uintptr(unsafe.Pointer(&buffer[0])), uintptr(len(buffer)))
		if errno == 0 {
			return int(n), nil
		}
		if errno != syscall.EINTR {
			return 0, errno
		}
	}
}
