package v1

// Level is declared again here, in a file that is never compiled on Linux.
type Level int
