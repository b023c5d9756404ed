{{- range $role, $values := .Values.roles }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "weft.fullname" $ }}-{{ $role }}
spec:
  replicas: {{ $values.replicas }}
  selector:
    matchLabels: &labels
      app.kubernetes.io/name: weft
      app.kubernetes.io/instance: {{ $.Release.Name | quote }}
      app.kubernetes.io/component: {{ $role }}
  template:
    metadata:
      labels: *labels
      annotations:
        checksum/settings: {{ toYaml $.Values.settings | sha256sum | quote }}
        prometheus.io/scrape: "true"
        prometheus.io/port: "8480"
    spec:
      {{- include "weft.pod" $ | nindent 6 }}
      terminationGracePeriodSeconds: 120
      containers:
        - {{- include "weft.container" $ | nindent 10 }}
          args: [run, --config, /etc/weft/settings/weft.yaml, --role, {{ $role }}, --listen, "0.0.0.0:8480"]
          ports:
            - {name: http, containerPort: 8480}
          livenessProbe:
            httpGet: {path: /live, port: http}
          readinessProbe:
            httpGet: {path: /ready, port: http}
            timeoutSeconds: 3
          resources:
            {{- toYaml $values.resources | nindent 12 }}
{{- end }}
