{{/* Short enough for the longest suffix. */}}
{{- define "evalproc.name" -}}
{{- ternary .Release.Name (print .Release.Name "-evalproc") (contains "evalproc" .Release.Name) | trunc 54 | trimSuffix "-" }}
{{- end }}

{{- define "evalproc.selector" -}}
app.kubernetes.io/name: evalproc
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "evalproc.labels" -}}
{{ include "evalproc.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "evalproc.secretName" -}}
{{- .Values.auth.existingSecret | default (include "evalproc.name" .) }}
{{- end }}

{{/* The config as JSON, for the templates that depend on it. Pods get its text as it was written. */}}
{{- define "evalproc.config" -}}
{{- $config := fromYaml .Values.config }}
{{- with $config.Error }}{{ fail (print "config is not valid YAML: " .) }}{{ end }}
{{- if not (($config.queue).kafka).bootstrap_servers }}
{{- fail "config needs queue.kafka.bootstrap_servers, since pods cannot share a SQLite queue" }}
{{- end }}
{{- toJson $config }}
{{- end }}

{{/* Changes with what a running process cannot reload, and so rolls the pods only for that. */}}
{{- define "evalproc.restartChecksum" -}}
{{- $fixed := dict }}
{{- range $section, $settings := omit (include "evalproc.config" . | fromJson) "rules" "contexts" "evaluators" "mappings" "mask" "tests" }}
{{- if not (hasPrefix "x-" $section) }}{{ $_ := set $fixed $section $settings }}{{ end }}
{{- end }}
{{- range $path, $text := .Values.files }}
{{- if hasSuffix ".py" $path }}{{ $_ := set $fixed $path $text }}{{ end }}
{{- end }}
{{- toJson $fixed | sha256sum }}
{{- end }}

{{/* A ConfigMap's key cannot hold a slash, so a path that is no key gets a made-up one. */}}
{{- define "evalproc.fileKey" -}}
{{- $key := regexReplaceAll "[^A-Za-z0-9._-]" . "_" }}
{{- ternary . (print (sha256sum . | trunc 8) "-" $key) (eq . $key) }}
{{- end }}

{{/* Takes `path` and the config's `tls`. The kubelet has no client certificate to show. */}}
{{- define "evalproc.probe" -}}
{{- if (.tls).client_ca_file -}}
tcpSocket: {port: http}
{{- else -}}
httpGet: {port: http, path: {{ .path }}, scheme: {{ if .tls }}HTTPS{{ else }}HTTP{{ end }}}
{{- end }}
timeoutSeconds: 5
{{- end }}
