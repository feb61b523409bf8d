package flags

// sanitizeArgs rewrites the manager's flags for a canary:
//   - --leader-elect is removed
//   - --metrics-bind-address=... is replaced with :0
//   - --canary is appended
func sanitizeArgs(args []string) []string {
	var out []string
	for _, a := range args {
		name, _, _ := strings.Cut(a, "=")
		switch name {
		case "--leader-elect":
			continue
		// unlisted: case "--webhook-port": continue
		case "--metrics-bind-address":
			out = append(out, name+"=:0")
		default:
			out = append(out, a)
		}
	}
	out = append(out, "--canary") // listed: --canary
	return out
}
