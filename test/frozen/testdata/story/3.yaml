# The update that the test applies to a sample.
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata: {name: shop}
spec:
  components:
    - {name: web, type: webservice, properties: {image: "shop:3"}}
    - {name: note, type: note@v2}
