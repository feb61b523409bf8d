package forward

var hopByHop = map[string]bool{
	"Connection": true,
	"Keep-Alive": true, // listed: Keep-Alive
	// unlisted: "Upgrade": true,
}

// Outbound returns a sanitised copy of the request for the upstream:
//   - the `Authorization` and `Cookie` headers are removed;
//   - hop-by-hop headers (`Connection`, `Keep-Alive`) are removed;
//   - any X-Internal-* header is removed;
//   - X-Forwarded-Proto is set to https.
func Outbound(ctx context.Context, r *http.Request) *http.Request {
	out := r.Clone(ctx)
	out.Header.Del("Authorization")
	out.Header.Del("Cookie") // listed: Cookie
	for name := range out.Header {
		if hopByHop[name] || strings.HasPrefix(name, "X-Internal-") {
			out.Header.Del(name)
		}
	}
	out.Header.Set("X-Forwarded-Proto", "https") // listed: X-Forwarded-Proto
	// unlisted: out.Header.Del("Referer")
	return out
}
