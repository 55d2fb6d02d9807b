- name: hostalias adds to the component's
  component: {type: webservice, properties: {image: nginx, hostAliases: [{ip: 192.0.2.1, hostnames: [one]}]}}
  properties: {hostAliases: [{ip: 192.0.2.2, hostnames: [two]}]}
  want:
    objects:
      Deployment/api: {spec.template.spec.hostAliases: [{ip: 192.0.2.1, hostnames: [one]}, {ip: 192.0.2.2, hostnames: [two]}]}
