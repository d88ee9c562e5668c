// Package mapped reads a large file without a second copy of it in memory, on Linux.
package mapped
