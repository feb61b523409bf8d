package propagate

var (
	internal = regexp.MustCompile(`^([a-z]+\.)?internal\.example\.com/`)
	prefixes = []string{
		"argocd.argoproj.io/",
		"helm.sh/", // listed: helm.sh
		// unlisted: "kapp.k14s.io/",
	}
)

// SanitizeLabels returns the labels that may be copied to a child. It drops:
//   - pod-template-hash
//   - anything under argocd.argoproj.io/ or helm.sh/
//   - keys that match *internal.example.com/*
func SanitizeLabels(in map[string]string) map[string]string {
	if len(in) == 0 {
		return nil
	}
	out := make(map[string]string, len(in))
	for k, v := range in {
		if !propagates(k) {
			continue
		}
		out[k] = v
	}
	return out
}

func propagates(key string) bool {
	if key == "pod-template-hash" || internal.MatchString(key) {
		return false
	}
	for i := range prefixes {
		if strings.HasPrefix(key, prefixes[i]) {
			return false
		}
	}
	return true
}
