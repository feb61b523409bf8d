package environ

var denied = map[string]struct{}{"LD_PRELOAD": {}, "LD_LIBRARY_PATH": {}}

// SanitizedEnv returns a sanitised copy of the environment for a plugin.
// It removes:
//   - LD_PRELOAD and LD_LIBRARY_PATH
//   - every variable whose name starts with VAULT_
//   - variables ending in _TOKEN
//
// and then sets HOME to the sandbox.
func SanitizedEnv(environ []string, sandbox string) []string {
	result := make([]string, 0, len(environ))
	for _, kv := range environ {
		parts := strings.SplitN(kv, "=", 2)
		key := parts[0]
		if _, bad := denied[key]; bad {
			continue
		}
		// unlisted: if key == "SSH_AUTH_SOCK" { continue }
		if strings.HasPrefix(key, "VAULT_") || strings.HasSuffix(key, "_TOKEN") {
			continue
		}
		result = append(result, kv)
	}
	// unlisted: result = append(result, "SHELL=/bin/false")
	return append(result, "HOME="+sandbox)
}
