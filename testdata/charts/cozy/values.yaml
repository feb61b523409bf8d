## @section Common parameters

## @enum {string} Mode - How messages are kept.
## @value memory
## @value disk
## @value "disk+replica"

## @param {Mode} mode - Where messages wait.
mode: disk

## @param {Mode} [fallback] - Mode to use when the disk is full.

## @param {bool} external=false - Accept clients from outside the cluster.
external: false

## @param {string} filter - Topics to keep, such as `a|b` or <all>.
filter: ""

## @param {[]string} zones - Zones to spread over.
zones: [north, south]

## @param {float64} ratio - Share of memory for the cache.
ratio: 0.25

## @param {*int} [ttl] - Seconds that a message lives.
ttl: null

## @param {duration} timeout - How long a client may idle.
timeout: 30s

## @param {object} tuning - Settings passed to the broker as they are.
tuning:
  flush: 5

## @section Servers

## @typedef {struct} Resources - CPU and memory.
## @field {quantity} [cpu] - CPU of each replica.
## @field {quantity} [memory] - Memory of each replica.

## @typedef {struct} Broker - The broker.
## @field {int} replicas - Number of brokers.
## @minimum 1
## @maximum 9
## @field {quantity} size - Size of each volume.
## @field {string} [class]="fast" - Storage class.
## @pattern ^[a-z]+$
## @field {Resources} [resources] - Resources of a broker.

## @param {Broker} broker - Broker settings.
broker:
  replicas: 3
  size: 10Gi
  resources: {}

## @typedef {struct} Console - The web console.
## @field {bool} enabled - Run the console.
## @field {*Resources} resources - Resources of the console.

## @param {Console} console - Console settings.
console:
  enabled: true

## @section Clients

## @typedef {struct} Topic - A topic.
## @field {string} name - Name of the topic.
## @field {int} [partitions]=4 - Number of partitions.

## @param {[]Topic} topics - Topics to create.
topics:
  - name: audit

## @typedef {struct} User - A user.
## @field {string} [password] - Password, generated if empty.
## @field {[]string} roles - Roles to grant.

## @param {map[string]User} users - Users to create.
users: {}

## @param {map[string]string} labels - Labels for every pod.
labels:
  tier: data
