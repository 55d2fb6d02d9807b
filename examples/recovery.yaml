# A release that does not come up, and a workflow that says so and deploys the old version.
#
#   lateen run examples/recovery.yaml
#
# The sandbox cannot pull an image with the tag image-pull-error. A run in which a step has
# failed ends as failed, so this exits 1.
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata:
  name: recovery
spec:
  components:
    - name: next
      type: webservice
      properties: {image: "example.com/api:image-pull-error"}
    - name: stable
      type: webservice
      properties: {image: "example.com/api:1.4.0"}

  workflow:
    steps:
      - name: release
        type: apply-component
        timeout: 2s
        properties: {component: next}

      - name: announce
        type: print-message-in-status
        properties: {message: The release is out}

      - name: fall-back
        type: apply-component
        if: status.release.timeout
        properties: {component: stable}
