apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "weft.fullname" . }}
data:
  weft.yaml: |
    {{- toYaml .Values.settings | nindent 4 }}
