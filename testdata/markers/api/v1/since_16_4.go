package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Plaque uses the markers that had arrived by v0.16.4.
// +kubebuilder:selectablefield:JSONPath=".title"
type Plaque struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +kubebuilder:validation:XValidation:rule="self != ''",messageExpression="'got ' + self",reason=FieldValueForbidden,fieldPath=".x"
	// +kubebuilder:default=""
	// +kubebuilder:title="The title"
	Title string `json:"title"`
	// +kubebuilder:validation:items:MaxLength=9
	// +kubebuilder:validation:items:XValidation:rule="self != 'c'"
	// +kubebuilder:default={}
	Lines []string `json:"lines"`
	// +default={"a": 1}
	Counts map[string]int32 `json:"counts"`
	// +default=1
	// +kubebuilder:default=2
	Both int32 `json:"both"`
	// +default=ref(someConstant)
	Referenced string `json:"referenced"`
}
