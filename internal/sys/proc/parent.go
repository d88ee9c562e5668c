package proc

import (
	"fmt"
	"os"
	"strings"
)

// ParentName returns the name of the program that started this one, or "" on a system without /proc.
func ParentName() string {
	name, _ := os.ReadFile(fmt.Sprintf("/proc/%d/comm", os.Getppid()))
	return strings.TrimSpace(string(name))
}
