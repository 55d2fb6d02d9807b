package sandbox

import (
	"fmt"
	"net/netip"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// contextName names the context, cluster and user in the kubeconfig.
const contextName = "lateen-sandbox"

func writeKubeconfig(path string, config *rest.Config) error {
	data, err := clientcmd.Write(clientcmdapi.Config{
		CurrentContext: contextName,
		Contexts: map[string]*clientcmdapi.Context{
			contextName: {Cluster: contextName, AuthInfo: contextName},
		},
		Clusters: map[string]*clientcmdapi.Cluster{
			contextName: {Server: config.Host, CertificateAuthorityData: config.CAData, DisableCompression: config.DisableCompression},
		},
		AuthInfos: map[string]*clientcmdapi.AuthInfo{
			contextName: {ClientCertificateData: config.CertData, ClientKeyData: config.KeyData},
		},
	})
	if err != nil {
		return fmt.Errorf("encode kubeconfig: %w", err)
	}
	return writePrivate(path, data)
}

// lastPort returns the port in an earlier run's kubeconfig, or 0 if there is none.
func lastPort(path string) int {
	config, err := clientcmd.LoadFromFile(path)
	if err != nil || config.Clusters[contextName] == nil {
		return 0
	}
	server, err := netip.ParseAddrPort(strings.TrimPrefix(config.Clusters[contextName].Server, "https://"))
	if err != nil {
		return 0
	}
	return int(server.Port())
}
