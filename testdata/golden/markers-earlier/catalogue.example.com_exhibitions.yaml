---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.16.4
    example.com/approved: "yes"
  labels:
    tier: front
    wing: east
  name: exhibitions.catalogue.example.com
spec:
  group: catalogue.example.com
  names:
    categories:
    - all
    - museum
    kind: Exhibit
    listKind: ExhibitList
    plural: exhibitions
    shortNames:
    - ex
    - exh
    singular: exhibition
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - description: 'How many: all told'
      format: int32
      jsonPath: .spec.numbers.count
      name: Count
      priority: 1
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: Exhibit shows one of everything.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            properties:
              builtIn:
                properties:
                  duration:
                    type: string
                  json:
                    x-kubernetes-preserve-unknown-fields: true
                  meta:
                    description: Meta is nested, so it keeps this text.
                    type: object
                  micro:
                    format: date-time
                    type: string
                  object:
                    type: object
                    x-kubernetes-embedded-resource: true
                    x-kubernetes-preserve-unknown-fields: true
                  port:
                    anyOf:
                    - type: integer
                    - type: string
                    x-kubernetes-int-or-string: true
                  protocol:
                    description: Protocol defines network protocols supported for
                      things like container ports.
                    type: string
                  raw:
                    type: object
                    x-kubernetes-embedded-resource: true
                    x-kubernetes-preserve-unknown-fields: true
                  size:
                    anyOf:
                    - type: integer
                    - type: string
                    pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                    x-kubernetes-int-or-string: true
                  time:
                    format: date-time
                    type: string
                required:
                - duration
                - json
                - meta
                - micro
                - object
                - port
                - protocol
                - raw
                - size
                - time
                type: object
              comments:
                description: Comments holds every shape of comment.
                properties:
                  fifth:
                    description: |-
                      Fifth has a note.


                      ```
                      TODO: keep this one.
                      ---
                      ```
                    type: string
                  first:
                    maxLength: 3
                    type: string
                  fourth:
                    description: |-
                      Fourth is a block comment.
                      * Its lines are trimmed.
                      +optional
                    type: string
                  second:
                    description: "Second follows a trailing comment.\n\n\tIt has an
                      indented line,\nno space after the slashes,\nand trailing space."
                    type: string
                  seventh:
                    description: 'Siebtes Feld: größer als „andere“, 日本語, and a line
                      long enough that it has to be folded twice over.'
                    type: string
                  sixth:
                    description: Code is a short identifier.
                    pattern: ^[A-Z]{3}$
                    type: string
                  third:
                    minLength: 1
                    type: string
                required:
                - fifth
                - first
                - fourth
                - second
                - seventh
                - sixth
                - third
                type: object
              containers:
                properties:
                  bare: {}
                  deep:
                    additionalProperties:
                      items:
                        items:
                          description: Comments holds every shape of comment.
                          properties:
                            fifth:
                              description: |-
                                Fifth has a note.


                                ```
                                TODO: keep this one.
                                ---
                                ```
                              type: string
                            first:
                              maxLength: 3
                              type: string
                            fourth:
                              description: |-
                                Fourth is a block comment.
                                * Its lines are trimmed.
                                +optional
                              type: string
                            second:
                              description: "Second follows a trailing comment.\n\n\tIt
                                has an indented line,\nno space after the slashes,\nand
                                trailing space."
                              type: string
                            seventh:
                              description: 'Siebtes Feld: größer als „andere“, 日本語,
                                and a line long enough that it has to be folded twice
                                over.'
                              type: string
                            sixth:
                              description: Code is a short identifier.
                              pattern: ^[A-Z]{3}$
                              type: string
                            third:
                              minLength: 1
                              type: string
                          required:
                          - fifth
                          - first
                          - fourth
                          - second
                          - seventh
                          - sixth
                          - third
                          type: object
                        type: array
                      type: array
                    type: object
                  free:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  keyed:
                    default:
                    - team: core
                    items:
                      description: Owner is who looks after an exhibit.
                      minProperties: 1
                      properties:
                        team:
                          description: Team is the owning team.
                          type: string
                      required:
                      - team
                      type: object
                      x-kubernetes-map-type: atomic
                    type: array
                    x-kubernetes-list-map-keys:
                    - team
                    x-kubernetes-list-type: map
                  set:
                    default:
                    - a
                    - b c
                    items:
                      type: string
                    maxItems: 4
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: set
                  table:
                    additionalProperties:
                      items:
                        format: int32
                        type: integer
                      type: array
                    default:
                      one:
                      - 1
                      - 2
                      two:
                      - 3
                    maxProperties: 5
                    minProperties: 1
                    type: object
                    x-kubernetes-map-type: granular
                  tree:
                    description: Tree refers to itself.
                    properties:
                      branches:
                        description: Branches are trees too.
                        items: {}
                        type: array
                    type: object
                  triple:
                    items:
                      type: boolean
                    type: array
                required:
                - bare
                - deep
                - free
                - keyed
                - set
                - table
                - tree
                - triple
                type: object
              named:
                properties:
                  code:
                    description: Code is a short identifier.
                    pattern: ^[A-Z]{3}$
                    type: string
                  colour:
                    allOf:
                    - enum:
                      - red
                      - green
                    - enum:
                      - red
                    description: Colour has markers on both sides.
                    type: string
                    x-kubernetes-validations:
                    - rule: self == oldSelf
                    - rule: self != 'green'
                  custodian:
                    description: Owner is who looks after an exhibit.
                    minProperties: 1
                    properties:
                      team:
                        description: Team is the owning team.
                        type: string
                    required:
                    - team
                    type: object
                    x-kubernetes-map-type: atomic
                  guardian:
                    description: Owner is who looks after an exhibit.
                    minProperties: 1
                    properties:
                      team:
                        description: Team is the owning team.
                        type: string
                    required:
                    - team
                    type: object
                    x-kubernetes-map-type: atomic
                  keeper:
                    description: Owner is who looks after an exhibit.
                    minProperties: 1
                    properties:
                      team:
                        description: Team is the owning team.
                        type: string
                    required:
                    - team
                    type: object
                    x-kubernetes-map-type: atomic
                  level:
                    description: Level has a text form.
                    maxLength: 5
                    type: string
                  owner:
                    allOf:
                    - minProperties: 1
                    - minProperties: 1
                    description: Owner is who looks after an exhibit.
                    properties:
                      team:
                        description: Team is the owning team.
                        type: string
                    required:
                    - team
                    type: object
                    x-kubernetes-map-type: granular
                  owners:
                    description: Owners is a list with a doc of its own.
                    items:
                      description: Owner is who looks after an exhibit.
                      minProperties: 1
                      properties:
                        team:
                          description: Team is the owning team.
                          type: string
                      required:
                      - team
                      type: object
                      x-kubernetes-map-type: atomic
                    maxItems: 3
                    type: array
                    x-kubernetes-list-type: atomic
                  word:
                    type: string
                required:
                - code
                - colour
                - custodian
                - guardian
                - keeper
                - level
                - owner
                - owners
                - word
                type: object
              numbers:
                properties:
                  big:
                    format: int64
                    type: integer
                  count:
                    default: 0
                    exclusiveMaximum: true
                    format: int32
                    maximum: 30
                    minimum: -3
                    multipleOf: 3
                    type: integer
                  flag:
                    default: true
                    type: boolean
                  plain:
                    type: integer
                  rank:
                    enum:
                    - 3
                    - 1
                    - 2
                    type: integer
                  rune:
                    format: int32
                    type: integer
                required:
                - big
                - count
                - flag
                - plain
                - rank
                - rune
                type: object
              presence:
                minProperties: 1
                properties:
                  '-':
                    type: string
                  contradictory:
                    type: string
                  declared:
                    type: string
                  insistent:
                    type: string
                  omitEmpty:
                    type: string
                  omitZero:
                    type: string
                  optional:
                    type: string
                  plain:
                    type: string
                  required:
                    type: string
                  stamp:
                    description: Stamp is embedded under a name.
                    format: date
                    type: string
                  team:
                    description: Team is the owning team.
                    type: string
                  unexported:
                    type: string
                required:
                - '-'
                - declared
                - insistent
                - omitZero
                - plain
                - required
                - stamp
                - team
                - unexported
                type: object
                x-kubernetes-map-type: atomic
              texts:
                properties:
                  bounded:
                    example: "12"
                    format: hostname
                    maxLength: 9
                    minLength: 0
                    pattern: ^\d+"$
                    type: string
                  bytes:
                    format: byte
                    type: string
                  checked:
                    nullable: true
                    type: string
                    x-kubernetes-validations:
                    - message: not x, please
                      rule: self != 'x'
                    - rule: self.size() > 1
                  choice:
                    default: "on"
                    enum:
                    - ""
                    - "on"
                    - "1"
                    - two words
                    - =
                    - a-b/c
                    type: string
                  either:
                    pattern: ^\d+%?$
                    x-kubernetes-int-or-string: true
                  octets:
                    items:
                      type: integer
                    type: array
                required:
                - bounded
                - bytes
                - checked
                - choice
                - either
                - octets
                type: object
            required:
            - builtIn
            - comments
            - containers
            - named
            - numbers
            - presence
            - texts
            type: object
          status:
            properties:
              conditions:
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
              count:
                format: int32
                type: integer
              selector:
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      scale:
        labelSelectorPath: .status.selector
        specReplicasPath: .spec.numbers.count
        statusReplicasPath: .status.count
      status: {}
  - deprecated: true
    deprecationWarning: go back to v1
    name: v2
    schema:
      openAPIV3Schema:
        description: Exhibit is no longer served.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          firm:
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          loose:
            type: string
          metadata:
            type: object
        required:
        - firm
        type: object
    served: false
    storage: false
