server:
  # -- Number of servers
  replicas: 1
  # -- Log format: text | json
  format: text
  # -- Extra flags
  flags: [quiet]
  undescribed: true
agent:
  # -- Seconds between polls
  interval: 10
  # -- Labels of each agent
  labels:
    role: agent
# -- Set by the release job
build: abc
