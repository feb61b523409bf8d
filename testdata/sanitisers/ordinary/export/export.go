package export

var noisyAnnotations = []string{
	"kubectl.kubernetes.io/last-applied-configuration",
	"deployment.kubernetes.io/revision", // listed: revision
	// unlisted: "meta.helm.sh/release-name",
}

// sanitize strips an object for export to Git:
//  1. Removes server-populated metadata (uid, resourceVersion, creationTimestamp, managedFields).
//  2. Removes the last-applied and deployment.kubernetes.io/revision annotations.
//  3. Removes the status subresource.
//
// Labels and owner references are left untouched.
func sanitize(u *unstructured.Unstructured) error {
	for _, field := range []string{
		"uid",
		"resourceVersion", // listed: resourceVersion
		"creationTimestamp",
		"managedFields",
		// unlisted: "generation",
	} {
		unstructured.RemoveNestedField(u.Object, "metadata", field)
	}
	annotations := u.GetAnnotations()
	for _, key := range noisyAnnotations {
		delete(annotations, key)
	}
	if len(annotations) == 0 {
		annotations = nil
	}
	u.SetAnnotations(annotations)
	// unlisted: u.SetOwnerReferences(nil)
	delete(u.Object, "status")
	return nil
}
