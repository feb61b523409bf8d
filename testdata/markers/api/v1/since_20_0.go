package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Frame uses the markers that had arrived by v0.20.0, and some that only later ones read.
// +kubebuilder:validation:AtLeastOneOf=wood;metal
// +kubebuilder:validation:ExactlyOneOf=wood;metal
// +kubebuilder:validation:AtMostOneOf=glass;cloth
// +kubebuilder:validation:XValidation:rule="true",optionalOldSelf=false
// +kubebuilder:title=Frame
type Frame struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +kubebuilder:validation:MaxLength=4
	Wood Finish `json:"wood,omitempty"`
	// +k8s:immutable
	Metal string `json:"metal,omitempty"`
	// +kubebuilder:externalDocs:url="https://example.com/glass",description="On glass"
	Glass string `json:"glass,omitempty"`
	// +kubebuilder:validation:items:Enum=a;b
	// +k8s:listType=set
	// +k8s:maxItems=2 # a comment
	Cloth []string `json:"cloth,omitempty"`
	// +k8s:required
	// +k8s:minimum=1
	// +k8s:maximum=9
	Nails int32 `json:"nails,omitempty"`
	// +k8s:required
	Maker string `json:"maker,omitempty"`
}

// Finish is how wood is treated.
// +k8s:enum
type Finish string

const (
	Waxed Finish = "wax"
	Oiled Finish = "oil"
	Other        = "not a finish"
)
