// +usage=Fewest replicas
min: *1 | int
// +usage=Most replicas
max: *10 | int
// +usage=API version of the workload
targetAPIVersion: *"apps/v1" | string
// +usage=Kind of the workload
targetKind: *"Deployment" | string
