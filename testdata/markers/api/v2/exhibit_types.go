// Package next is served as v2.
// +groupName=catalogue.example.com
// +versionName=v2
// +kubebuilder:validation:Optional
package next

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Exhibit is no longer served.
// +kubebuilder:unservedversion
// +kubebuilder:deprecatedversion:warning="go back to v1"
type Exhibit struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Loose string `json:"loose"`
	// +kubebuilder:validation:Required
	Firm string `json:"firm,omitempty"`
}
