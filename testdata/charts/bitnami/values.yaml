## @section Image

## @param image.registry [default: REGISTRY] Registry of the image
## @param image.tag Tag of the image
## @param image.pullSecrets [array] Secrets for pulling it
image:
  registry: registry.example.com
  tag: "1.10"
  pullSecrets: []

## @section Server
## @descriptionStart
## Settings of the server itself.
## @descriptionEnd

## @param replicas Number of servers
replicas: 2
## @param eviction Policy when full: lru | lfu
eviction: lru
## @param persist Whether to write to disk
persist: off
## @param password Password, generated if empty
password: ""
## @param fileMode Mode of the data files
fileMode: 0640
## @param args Arguments of the server
args: ["--quiet", "--port=1"]
## @param limit [nullable] Most keys to hold
limit: null
## @param banner Text shown on connecting
banner: |
  Welcome |
  # to the cache
## @param resources [object] Resources of each server
resources:
  limits:
    cpu: 1
## @param ports[0].name Name of the first port
## @param ports[0].number Number of the first port
ports:
  - name: main
    number: 7000
## @param annotations.example.com/scrape Whether to scrape
annotations:
  example.com/scrape: true
## @extra sidecar.image Image of an optional sidecar
## @skip internal
internal:
  seed: 1
