---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.13.0
  name: greenhouses.garden.example.com
spec:
  group: garden.example.com
  names:
    categories:
    - garden
    kind: Greenhouse
    listKind: GreenhouseList
    plural: greenhouses
    shortNames:
    - gh
    singular: greenhouse
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.climate
      name: Climate
      type: string
    name: v1
    schema:
      openAPIV3Schema:
        description: Greenhouse is a heated building that holds beds of plants.
        properties:
          apiVersion:
            description: 'APIVersion defines the versioned schema of this representation
              of an object. Servers should convert recognized schemas to the latest
              internal value, and may reject unrecognized values. More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources'
            type: string
          kind:
            description: 'Kind is a string value representing the REST resource this
              object represents. Servers may infer this from the endpoint the client
              submits requests to. Cannot be updated. In CamelCase. More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds'
            type: string
          metadata:
            type: object
          spec:
            description: Spec is the state that the greenhouse should be in.
            properties:
              beds:
                description: Beds lists the planting beds.
                items:
                  description: Bed is a strip of soil with one crop.
                  properties:
                    description:
                      description: Description is free text for the gardeners.
                      type: string
                    name:
                      description: Name identifies the bed within its greenhouse.
                      maxLength: 40
                      type: string
                    watering:
                      description: Schedule says when to water, and for how long.
                      properties:
                        cron:
                          description: Cron is the start time, in five-field cron
                            syntax.
                          minLength: 9
                          type: string
                        minutes:
                          description: Minutes is how long the valve stays open.
                          format: int32
                          type: integer
                      required:
                      - cron
                      type: object
                  required:
                  - name
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              climate:
                default: Temperate
                description: "Climate selects the temperature and humidity to keep.
                  \n Changing it takes effect over a day, so that no plant is shocked."
                enum:
                - Alpine
                - Temperate
                - Tropical
                type: string
              sensors:
                additionalProperties:
                  description: Sensor reports one quantity.
                  properties:
                    unit:
                      description: Unit is what the readings are measured in.
                      type: string
                  required:
                  - unit
                  type: object
                description: Sensors maps a location to the sensor that hangs there.
                type: object
              vents:
                description: Vents is the number of roof vents.
                format: int32
                maximum: 12
                minimum: 1
                type: integer
              watering:
                description: Watering applies to beds that have no schedule of their
                  own.
                properties:
                  cron:
                    description: Cron is the start time, in five-field cron syntax.
                    minLength: 9
                    type: string
                  minutes:
                    description: Minutes is how long the valve stays open.
                    format: int32
                    type: integer
                required:
                - cron
                type: object
            required:
            - vents
            type: object
          status:
            description: GreenhouseStatus is what the operator last observed.
            properties:
              lastWatered:
                description: LastWatered is when any bed was last watered.
                format: date-time
                type: string
              ready:
                description: Ready is true once the climate has settled.
                type: boolean
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
  - deprecated: true
    deprecationWarning: use garden.example.com/v1
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: Greenhouse is a heated building.
        properties:
          apiVersion:
            description: 'APIVersion defines the versioned schema of this representation
              of an object. Servers should convert recognized schemas to the latest
              internal value, and may reject unrecognized values. More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources'
            type: string
          kind:
            description: 'Kind is a string value representing the REST resource this
              object represents. Servers may infer this from the endpoint the client
              submits requests to. Cannot be updated. In CamelCase. More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds'
            type: string
          metadata:
            type: object
          spec:
            description: Spec describes the building.
            properties:
              windows:
                description: Windows is the number of windows that open.
                format: int32
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: false
