# Settings of the proxy.

# -- Number of proxies
replicas: 2

image:
  # -- Image to run. Mirrors work too,
  # if they keep the digest.
  repository: example/proxy
  # -- Tag of the image
  # @default -- the chart's `appVersion`
  tag: ""
  pullPolicy: IfNotPresent

# -- (int) Port on each node
nodePort:

# -- Methods to allow: GET | POST
methods: GET|POST

# -- Whether to compress
compress: on

# -- Resources of each proxy
resources:
  limits:
    # -- Most CPU to use
    cpu: 0.5
    memory: 64Mi

annotations:
  # -- Whether to scrape
  example.com/scrape: "true"

upstreams:
  # -- The first upstream
  - host: one.example.com
  - host: two.example.com
    # -- Share of the traffic
    weight: 3

# log.level -- How much to log
log:
  level: info

# -- Rules to add.
# @raw
#
# | Word | Effect |
# |------|--------|
# | deny | Refuse |
#
# One on each line.
rules: []

# @ignore
internal:
  seed: 1

# -- Text for <title>
title: <none>
