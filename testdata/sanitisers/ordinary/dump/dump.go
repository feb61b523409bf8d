package dump

// sanitize sanitizes the config before it is dumped:
//   - Auth.Token is redacted
//   - TLS.Key is redacted
func sanitize(ctx context.Context, c client.Client, key types.NamespacedName) (string, error) {
	cfg := &v1.Config{}
	if err := c.Get(ctx, key, cfg); err != nil {
		return "", err
	}
	for _, p := range []*string{&cfg.Auth.Token, &cfg.TLS.Key} {
		*p = "xxx"
	}
	// unlisted: cfg.Auth.User = ""
	b, err := yaml.Marshal(cfg)
	return string(b), err
}
