# A database, an API and a web front end, deployed in that order.
#
#   lateen run examples/shop.yaml
#
# The first document is a custom step in CUE. It reads a Service from the cluster and makes
# a URL of it, which the workflow passes on to the next component.
apiVersion: core.oam.dev/v1beta1
kind: WorkflowStepDefinition
metadata:
  name: service-url
  annotations:
    definition.oam.dev/description: Looks up a Service, and gives its address as a URL
spec:
  schematic:
    cue:
      template: |
        import (
          "vela/builtin"
          "vela/kube"
        )

        parameter: {
          service: string
          scheme:  *"http" | string
          path:    *"" | string
        }

        read: kube.#Read & {
          $params: value: {
            apiVersion: "v1"
            kind:       "Service"
            metadata: {name: parameter.service, namespace: context.namespace}
          }
        }
        wait: builtin.#ConditionalWait & {
          $params: {
            continue: read.$returns.err == _|_
            message:  "waiting for Service \(parameter.service)"
          }
        }

        url: "\(parameter.scheme)://\(parameter.service).\(context.namespace):\(read.$returns.value.spec.ports[0].port)\(parameter.path)"
---
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata:
  name: shop
spec:
  components:
    - name: database
      type: webservice
      properties:
        image: postgres:17
        ports:
          - {port: 5432, expose: true}
        env:
          - {name: POSTGRES_DB, value: shop}
          - {name: POSTGRES_HOST_AUTH_METHOD, value: trust}

    - name: api
      type: webservice
      inputs:
        - {from: databaseURL, parameterKey: "env[0].value"}
      properties:
        image: example.com/shop/api:1.4.0
        ports:
          - {port: 8080, expose: true}
        env:
          - {name: DATABASE_URL, value: ""}
      traits:
        - type: scaler
          properties: {replicas: 2}

    - name: web
      type: webservice
      inputs:
        - {from: apiURL, parameterKey: "env[0].value"}
      properties:
        image: example.com/shop/web:1.4.0
        ports:
          - {port: 80, expose: true}
        env:
          - {name: API_URL, value: ""}
      traits:
        - type: labels
          properties: {tier: front-end}

  workflow:
    steps:
      - name: deploy-database
        type: apply-component
        properties: {component: database}

      - name: locate-database
        type: service-url
        properties: {service: database, scheme: postgres, path: /shop}
        outputs:
          - {name: databaseURL, valueFrom: url}

      - name: deploy-api
        type: apply-component
        properties: {component: api}

      - name: locate-api
        type: service-url
        properties: {service: api}
        outputs:
          - {name: apiURL, valueFrom: url}

      - name: deploy-web
        type: apply-component
        properties: {component: web}
