// +usage=The container to change; by default the one named after the component
containerName: *"" | string
