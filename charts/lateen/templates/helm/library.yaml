{{- /*
The built-in definitions and the vela CLI's views. One that someone else has installed is left
alone, since replacing it would change what Applications render. They outlive the release, as those do.
*/ -}}
{{- range $path, $text := .Files.Glob "files/library/*.yaml" }}
{{- $object := fromYaml (toString $text) }}
{{- $live := dict }}
{{- if $.Capabilities.APIVersions.Has (print $object.apiVersion "/" $object.kind) }}
{{- $live = lookup $object.apiVersion $object.kind $.Release.Namespace $object.metadata.name }}
{{- end }}
{{- if or (not $live) (eq (dig "metadata" "annotations" "meta.helm.sh/release-name" "" $live) $.Release.Name) }}
---
{{ toYaml (merge $object (dict "metadata" (dict "namespace" $.Release.Namespace "annotations" (dict "helm.sh/resource-policy" "keep")))) }}
{{- end }}
{{- end }}
