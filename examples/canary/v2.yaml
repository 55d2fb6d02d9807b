# A good version: it passes both stages, and is promoted.
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata:
  name: shop
spec:
  components:
    - name: shop
      type: webservice
      properties:
        image: shop:2
        ports: [{port: 8080, expose: true}]
      traits:
        - type: scaler
          properties: {replicas: 4}
  workflow:
    steps:
      - name: release
        type: canary
        properties:
          stages:
            - {weight: 25, pause: 1s}
            - {weight: 50, approval: true}
          analysis:
            - name: answers
              http: {service: $(canary.service)}
              interval: 300ms
          # Short, since simulated pods need no time. The defaults are 10s and 30s.
          settle: 200ms
          drain: 500ms
