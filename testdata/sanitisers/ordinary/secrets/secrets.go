package secrets

// Sanitize sanitizes each item in the list:
//
//   - TypeMeta is filled in, since List does not populate it;
//   - ObjectMeta is reduced to Name, Namespace and Labels;
//   - Data values are replaced by their length.
func Sanitize(list *corev1.SecretList) {
	for i := range list.Items {
		s := &list.Items[i]
		s.TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"}
		s.ObjectMeta = metav1.ObjectMeta{Name: s.Name, Namespace: s.Namespace, Labels: s.Labels}
		for k, v := range s.Data {
			s.Data[k] = []byte(strconv.Itoa(len(v)))
		}
	}
}
