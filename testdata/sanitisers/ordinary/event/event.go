package event

// SanitizeEvent prepares a webhook payload for the audit log.
//
// Removed:
//   - `token`
//   - `user.email`
//
// Masked:
//   - `password`, at any depth
//
// Kept as is:
//   - `id`
//   - `user.name`
func SanitizeEvent(raw []byte) ([]byte, error) {
	var event map[string]any
	if err := json.Unmarshal(raw, &event); err != nil {
		return nil, fmt.Errorf("parsing the event: %w", err)
	}
	delete(event, "token") // listed: token
	// unlisted: delete(event, "id")
	if user, ok := event["user"].(map[string]any); ok {
		delete(user, "email") // listed: email
		// unlisted: delete(user, "token")
	}
	mask(event)
	return json.Marshal(event)
}

func mask(node any) {
	switch n := node.(type) {
	case map[string]any:
		for k, v := range n {
			if strings.EqualFold(k, "password") {
				n[k] = "***"
				continue
			}
			mask(v)
		}
	case []any:
		for _, v := range n {
			mask(v)
		}
	}
}
