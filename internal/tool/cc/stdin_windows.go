package cc

import "os"

func polledStdin() *os.File { return os.Stdin }
