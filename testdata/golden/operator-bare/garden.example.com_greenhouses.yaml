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
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            properties:
              beds:
                items:
                  properties:
                    description:
                      type: string
                    name:
                      maxLength: 40
                      type: string
                    watering:
                      properties:
                        cron:
                          minLength: 9
                          type: string
                        minutes:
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
                enum:
                - Alpine
                - Temperate
                - Tropical
                type: string
              sensors:
                additionalProperties:
                  properties:
                    unit:
                      type: string
                  required:
                  - unit
                  type: object
                type: object
              vents:
                format: int32
                maximum: 12
                minimum: 1
                type: integer
              watering:
                properties:
                  cron:
                    minLength: 9
                    type: string
                  minutes:
                    format: int32
                    type: integer
                required:
                - cron
                type: object
            required:
            - vents
            type: object
          status:
            properties:
              lastWatered:
                format: date-time
                type: string
              ready:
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
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            properties:
              windows:
                format: int32
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: false
