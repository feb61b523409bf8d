module example.com/greenhouse

go 1.22

require k8s.io/apimachinery v0.29.15
