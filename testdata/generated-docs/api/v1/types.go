package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// +genclient
// +kubebuilder:object:root=true

// Oven bakes bread for the morning shift.
type Oven struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is what the baker asks for.
	Spec OvenSpec `json:"spec"`
}

// OvenSpec says how an oven runs.
// Every change waits for the door to close.
type OvenSpec struct {
	// Racks is the number of shelves in use.
	// +kubebuilder:validation:Minimum=1
	Racks int32 `json:"racks"`

	// Steam turns the jets on,
	// which gives the loaf its crust.
	//
	// It needs a water line.
	// +optional
	Steam *bool `json:"steam,omitempty"`

	// Label is printed on each tray, as in "rye" or `rye|spelt`.
	Label string `json:"label,omitempty"`

	// Heat is the source of the oven's heat.
	Heat Heat `json:"heat,omitempty"`

	// Stages run in order, if the load is < 5 kg & dry.
	// +listType=atomic
	Stages []Stage `json:"stages,omitempty"`
}

// Stage is one part of a bake.
type Stage struct {
	// Minutes is how long the stage lasts.
	Minutes int32 `json:"minutes"`

	// Degrees is the temperature, in °C.
	Degrees int32 `json:"degrees"`

	// Vent lets the steam out, see https://example.com/vents.
	Vent bool `json:"vent,omitempty"`
}

// Heat is a kind of fuel.
// +kubebuilder:validation:Enum=gas;wood
type Heat string

const (
	// Gas is ready at once.
	Gas Heat = "gas"
	// Wood needs an hour to warm up.
	Wood Heat = "wood"
)
