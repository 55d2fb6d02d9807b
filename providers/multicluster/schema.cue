package multicluster

// Applies the components where the policies place them. While one is unhealthy the step does not
// finish, but later calls still run.
#Deploy: {
	#do:       "deploy"
	#provider: "multicluster"
	$params: {
		policies: [...string]
		parallelism:              int
		ignoreTerraformComponent: bool
		inlinePolicies: *[] | [...{...}]
	}
	$returns?: {...}
}

// Names the known clusters.
#ListClusters: {
	#do:       "list-clusters"
	#provider: "multicluster"
	$returns?: outputs: clusters: [...string]
}

// Resolves topology policies to clusters and namespaces.
#GetPlacementsFromTopologyPolicies: {
	#do:       "get-placements-from-topology-policies"
	#provider: "multicluster"
	$params: policies: [...string]
	$returns?: placements: [...{
		cluster:   string
		namespace: string
	}]
}

// KubeVela's spelling of #GetPlacementsFromTopologyPolicies.
#GetPlacementsFromTmulticlusterologyPolicies: #GetPlacementsFromTopologyPolicies
