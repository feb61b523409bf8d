---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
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
        description: Greenhouse is a heated building that...
        properties:
          apiVersion:
            description: APIVersion defines the versioned schema...
            type: string
          kind:
            description: Kind is a string value representing the...
            type: string
          metadata:
            type: object
          spec:
            description: Spec is the state that the greenhouse...
            properties:
              beds:
                description: Beds lists the planting beds.
                items:
                  description: Bed is a strip of soil with one crop.
                  properties:
                    description:
                      description: Description is free text for the...
                      type: string
                    name:
                      description: Name identifies the bed within its...
                      maxLength: 40
                      type: string
                    watering:
                      description: Schedule says when to water, and for...
                      properties:
                        cron:
                          description: Cron is the start time, in five-field...
                          minLength: 9
                          type: string
                        minutes:
                          description: Minutes is how long the valve stays...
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
                description: Climate selects the temperature and...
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
                      description: Unit is what the readings are measured...
                      type: string
                  required:
                  - unit
                  type: object
                description: Sensors maps a location to the sensor...
                type: object
              vents:
                description: Vents is the number of roof vents.
                format: int32
                maximum: 12
                minimum: 1
                type: integer
              watering:
                description: Watering applies to beds that have no...
                properties:
                  cron:
                    description: Cron is the start time, in five-field...
                    minLength: 9
                    type: string
                  minutes:
                    description: Minutes is how long the valve stays...
                    format: int32
                    type: integer
                required:
                - cron
                type: object
            required:
            - vents
            type: object
          status:
            description: GreenhouseStatus is what the operator...
            properties:
              lastWatered:
                description: LastWatered is when any bed was last...
                format: date-time
                type: string
              ready:
                description: Ready is true once the climate has...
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
            description: APIVersion defines the versioned schema...
            type: string
          kind:
            description: Kind is a string value representing the...
            type: string
          metadata:
            type: object
          spec:
            description: Spec describes the building.
            properties:
              windows:
                description: Windows is the number of windows that...
                format: int32
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: false
