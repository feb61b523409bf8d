---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: sprinklers.garden.example.com
spec:
  group: garden.example.com
  names:
    kind: Sprinkler
    listKind: SprinklerList
    plural: sprinklers
    singular: sprinkler
  scope: Cluster
  versions:
  - name: v1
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
              cron:
                minLength: 9
                type: string
              minutes:
                format: int32
                type: integer
              radius:
                format: int32
                type: integer
            required:
            - cron
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
