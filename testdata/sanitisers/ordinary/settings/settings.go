package settings

type Database struct {
	Host     string
	Password string
}

type Config struct {
	Database *Database
	APIToken string
	Peers    []Peer
	Debug    bool
}

type Peer struct{ Address, Secret string }

const hidden = "<hidden>"

// Redacted returns a sanitized copy of the config that is safe to log:
//   - Database.Password is masked
//   - the API token is masked (only if it is set)
//   - each peer's `Secret` is blanked
func (c *Config) Redacted() *Config {
	out := *c
	if c.Database != nil {
		db := *c.Database
		db.Password = hidden // listed: Password
		// unlisted: db.Host = hidden
		out.Database = &db
	}
	if out.APIToken != "" {
		out.APIToken = hidden
	}
	out.Peers = make([]Peer, len(c.Peers))
	copy(out.Peers, c.Peers)
	for i := range out.Peers {
		out.Peers[i].Secret = "" // listed: Secret
	}
	// unlisted: out.Debug = false
	return &out
}
