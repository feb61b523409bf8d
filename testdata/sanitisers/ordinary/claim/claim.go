package claim

type step func(*corev1.PersistentVolumeClaim)

var steps = []step{
	unbind, // listed: volumeName
	dropFinalizers,
	// unlisted: func(c *corev1.PersistentVolumeClaim) { c.Spec.DataSource = nil },
}

// Clone returns a sanitised copy of a claim:
//
//   - spec.volumeName is cleared so that a new volume is provisioned
//   - finalizers are removed
//   - the name gets a "-clone" suffix
//
// The storage class is preserved.
func Clone(claim *corev1.PersistentVolumeClaim) *corev1.PersistentVolumeClaim {
	out := claim.DeepCopy()
	for _, apply := range steps {
		apply(out)
	}
	out.Name += "-clone"
	// unlisted: out.Spec.StorageClassName = nil
	return out
}

func unbind(c *corev1.PersistentVolumeClaim)         { c.Spec.VolumeName = "" }
func dropFinalizers(c *corev1.PersistentVolumeClaim) { c.SetFinalizers(nil) }
