{{- $name := include "evalproc.name" . }}
{{- $tls := ((include "evalproc.config" . | fromJson).receiver).tls }}
{{- $renamed := false }}
{{- range $path, $_ := .Values.files }}
{{- $renamed = or $renamed (ne $path (include "evalproc.fileKey" $path)) }}
{{- end }}
{{- range $role := list "receiver" "worker" }}
{{- $own := index $.Values $role }}
{{- with $ }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}-{{ $role }}
  labels: {{- include "evalproc.labels" . | nindent 4 }}
    app.kubernetes.io/component: {{ $role }}
spec:
  {{- if not (and (eq $role "worker") .Values.autoscaling.enabled) }}
  replicas: {{ $own.replicas }}
  {{- end }}
  selector:
    matchLabels: {{- include "evalproc.selector" . | nindent 6 }}
      app.kubernetes.io/component: {{ $role }}
  template:
    metadata:
      labels: {{- include "evalproc.labels" . | nindent 8 }}
        app.kubernetes.io/component: {{ $role }}
        {{- with .Values.podLabels }}{{ toYaml . | nindent 8 }}{{ end }}
      annotations:
        checksum/config: {{ include "evalproc.restartChecksum" . | quote }}
        {{- with .Values.podAnnotations }}{{ toYaml . | nindent 8 }}{{ end }}
    spec:
      enableServiceLinks: false  # their EVALPROC_* variables would mix with the settings
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: {{ .Values.terminationGracePeriodSeconds }}
      securityContext: {{- toYaml .Values.podSecurityContext | nindent 8 }}
      {{- range $key, $value := pick .Values "serviceAccountName" "nodeSelector" "tolerations" "affinity" }}
      {{- if $value }}{{ dict $key $value | toYaml | nindent 6 }}{{ end }}
      {{- end }}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets: {{- toYaml . | nindent 8 }}
      {{- end }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "evalproc.selector" . | nindent 14 }}
              app.kubernetes.io/component: {{ $role }}
      containers:
        - name: {{ $role }}
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: [serve, --role, {{ $role }}, --config, /etc/evalproc/evalproc.yaml]
          env:
            {{- if .Values.auth.enabled }}
            - name: EVALPROC_RECEIVER__AUTH__TOKEN
              valueFrom:
                secretKeyRef:
                  name: {{ include "evalproc.secretName" . }}
                  key: {{ .Values.auth.key }}
            {{- else }}
            - name: EVALPROC_RECEIVER__AUTH
              value: none
            {{- end }}
            {{- with concat .Values.env $own.env }}{{ toYaml . | nindent 12 }}{{ end }}
          {{- with concat .Values.envFrom $own.envFrom }}
          envFrom: {{- toYaml . | nindent 12 }}
          {{- end }}
          ports:
            - {name: http, containerPort: 14318}
            {{- if eq $role "receiver" }}
            - {name: grpc, containerPort: 14317}
            {{- end }}
          startupProbe: {{- include "evalproc.probe" (dict "path" "/healthz" "tls" $tls) | nindent 12 }}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe: {{- include "evalproc.probe" (dict "path" "/healthz" "tls" $tls) | nindent 12 }}
            periodSeconds: 20
          readinessProbe: {{- include "evalproc.probe" (dict "path" "/readyz" "tls" $tls) | nindent 12 }}
            periodSeconds: 5
          resources: {{- toYaml $own.resources | nindent 12 }}
          securityContext: {{- toYaml .Values.securityContext | nindent 12 }}
          volumeMounts:
            # The whole folder: a file that is mounted by subPath never changes.
            - {name: config, mountPath: /etc/evalproc, readOnly: true}
            - {name: home, mountPath: /var/lib/evalproc}
            - {name: tmp, mountPath: /tmp}
            {{- with .Values.volumeMounts }}{{ toYaml . | nindent 12 }}{{ end }}
      volumes:
        - name: config
          configMap:
            name: {{ $name }}
            {{- /* A list of files rolls the pods when one is added, so there is one only if a path needs it. */}}
            {{- if $renamed }}
            items:
              - {key: evalproc.yaml, path: evalproc.yaml}
              {{- range $path, $_ := .Values.files }}
              - {key: {{ include "evalproc.fileKey" $path | quote }}, path: {{ quote $path }}}
              {{- end }}
            {{- end }}
        - {name: home, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
        {{- with .Values.volumes }}{{ toYaml . | nindent 8 }}{{ end }}
{{- end }}
{{- end }}
