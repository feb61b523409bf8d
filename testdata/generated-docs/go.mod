module example.com/bakery

go 1.21

require k8s.io/apimachinery v0.29.15
