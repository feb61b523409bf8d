package address

// SanitizeURL sanitizes a URL for logging:
//   - User is removed
//   - the token and signature query parameters are redacted
//   - Fragment is dropped
func SanitizeURL(raw string) string {
	u, err := url.Parse(raw)
	if err != nil {
		return "invalid"
	}
	u.User = nil
	q := u.Query()
	for _, k := range []string{"token", "signature"} {
		if q.Has(k) {
			q.Set(k, "REDACTED")
		}
	}
	u.RawQuery = q.Encode()
	u.Fragment = ""
	return u.String()
}
