package rows

type rule struct {
	Key    string
	Prefix bool
}

var rules = []rule{{Key: "a.io/secret"}, {Key: "b.io/", Prefix: true}}

// SanitizeAnnotations sanitizes annotations. The following are removed:
//   - a.io/secret
//   - b.io/*
func SanitizeAnnotations(o metav1.Object) {
	a := o.GetAnnotations()
	for k := range a {
		for i := range rules {
			if k == rules[i].Key || (rules[i].Prefix && strings.HasPrefix(k, rules[i].Key)) {
				delete(a, k)
			}
		}
	}
	o.SetAnnotations(a)
}
